"""Results -> a course folder that stock nbgrader accepts, and people's decisions about them.

A command adds facts to the record, and every mark is derived from those. The modules, by their job:

the folder     folder, settings, creating, locking, outputs, folder_names, student_files
its labs       editions, contents, own_data, own_text, own_topics, registering, edits, clashes
the record     facts, ledger, store, gradebook, migration
commands       releasing, runs, decisions, history, status; students and lookup find whom they name
taking work    deliveries, copies, worksheets, withdrawals, grading, lab_grader
a lab's marks  deriving, records, attempts, counting, hand_marks, lateness, concerns, groups
the term       term, class_list, identities, allowances, lab_grades, totals, stock, stock_sheets
publishing     publishing, moves, term_listing
nbgrader       mirror, assignments, autograded, triggers, formgrader
"""
