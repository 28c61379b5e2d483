"""What any program needs, knowing nothing of grading.

Offered here, and pure: sentences for the user (`say`, `Message`), their mistakes (`UsageError`), text as
people save it (`decode_text`) and as it is safe to show (`printable`). The modules that touch files or need
a library are imported by name: `archives`, `atomic_files`, `catalogue`, `crash_logs`, `packing`,
`notebooks`, `notebook_scripts` and `yaml`.
"""

from grader.base.errors import CourseError, Problem, UsageError
from grader.base.files import File, Refused, file_on_disk, refused_link, unreadable
from grader.base.messages import Catalogue, Figure, Message, advising_teacher, say, verbatim
from grader.base.source_encoding import to_utf8
from grader.base.spelling import counting_order, folded, squeezed, words
from grader.base.syntax_trees import parse_quietly
from grader.base.text_files import DEFAULT_LEGACY_ENCODING, DecodedText, decode_name, decode_text
from grader.base.units import MIB
from grader.base.visible_text import (
    character_name,
    error_text,
    is_invisible,
    is_stray_byte,
    printable,
    snippet,
)
from grader.base.wording import closest, listed, quoted, suggestion
