"""Started as a script by any interpreter, which need not have the grader installed."""

import os
import sys

package = type(sys)("_grader")
package.__path__ = [os.path.dirname(os.path.dirname(__file__))]
sys.modules["_grader"] = package
del sys.path[0]
__import__("_grader.server.serving").server.serving.serve(*sys.argv[1:])
