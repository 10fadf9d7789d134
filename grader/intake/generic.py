"""Names that anyone might give a file or a folder, and so are no student's."""

import re

OF_FILES = """
    copy of untitled notebook final submission solution solutions answer answers homework assignment
    new old v version draft work my mine main hw backup lab exercise exercises completed finished
    solved graded colab helper helpers utils the handin
    fixed fix corrected updated revised edited latest done resubmission resubmit redo attempt nlp
    ipynb 的副本 副本 のコピー 의 사본 копия блокнота adlı dosyanın kopyası
    téléchargements descargas transferências scaricati загрузки 下载 ダウンロード
    submissions download downloads notebooks desktop documents
""".split()
OF_FOLDERS = """
    drive home tmp temp inbox mail email attachments archive
    submitted assignments labs files file responses upload uploads export
    class course students section week late extra more all in release source
    emailed emails regrade regrades resubmissions resubmitted appeals grading to grade mark
""".split()
OF_PARTS_OF_A_CLASS = """
    section sec sect class cohort tutorial tut seminar recitation discussion session period stream
    monday tuesday wednesday thursday friday saturday sunday morning afternoon evening late emailed
""".split()
COPY_OF = re.compile(r"(?i)^([ck][oó]pi[ae] \w+ )+")  # as Colab writes it in other languages


def is_generic(name: str, lab: str) -> bool:
    """`lab` is the lab's own file stem."""
    return is_made_of(name, lab, OF_FILES) and not has_a_student_number(name, lab)


def is_generic_folder(name: str, lab: str) -> bool:
    return not name or is_made_of(name, lab, OF_FILES + OF_FOLDERS)


def is_part_of_a_class(name: str, lab: str) -> bool:
    """As `Section A` and `Tuesday 2pm` are. `ann_section2` is a student."""
    found = set(re.findall(r"[^\W\d_]{2,}", name.lower()))
    known = {*OF_PARTS_OF_A_CLASS, *OF_FILES, *re.findall(r"[a-z]+", lab.lower()), "am", "pm"}
    has_an_id = re.search(r"[0-9]{4}", name) and has_a_student_number(name, lab)
    return found <= known and not found.isdisjoint(OF_PARTS_OF_A_CLASS) and not has_an_id


def is_made_of(name: str, lab: str, usual: list[str]) -> bool:
    found = re.findall(r"[^\W\d_]+", COPY_OF.sub("", name).lower())
    return bool(found) and set(found) <= {*re.findall(r"[a-z]+", lab.lower()), *usual}


def has_a_student_number(name: str, lab: str) -> bool:
    """As in lab01_4711; but a date, with any time after it, is no student's number."""
    undated = re.sub(r"(?<!\d)20\d\d([-_.]?[01]\d[-_.]?[0-3]\d([-_T ][-_.\d]*)?)?(?!\d)", "", name)
    return any(digits not in lab for digits in re.findall(r"[0-9]{3,}", undated))
