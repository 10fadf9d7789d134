from tests.course.week import template, term_template, week, weeks  # noqa: F401
