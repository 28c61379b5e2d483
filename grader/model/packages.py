"""Python packages have one name to install, and may have another to import."""

import re

DISTRIBUTIONS = {
    "PIL": "Pillow",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python",
    "dateutil": "python-dateutil",
    "matplotlib": "matplotlib",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "yaml": "PyYAML",
}
"""What to install, for the modules whose names people give to pip by mistake."""


def requirement_name(requirement: str) -> str:
    """`Scikit_Learn>=1.4` gives `scikit-learn`."""
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement)[0]).lower()
