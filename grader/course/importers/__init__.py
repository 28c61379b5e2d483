"""Other tools' exercises.

`convert_source` recognises the format, whose module (`find`, `convert`) makes a `Conversion` of each
exercise. `place` writes one into the course.
"""

from grader.course.importers.formats import IMPORTERS, convert_source
from grader.course.importers.placing import name_in_the_way, place
from grader.course.importers.source import Conversion, NotImportable
