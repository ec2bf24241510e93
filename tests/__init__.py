import os
import sys

# Same as the application. Must be set before numpy is imported, or idle BLAS threads spin and slow other tests.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Many tests launch the application in a subprocess; without cached bytecode, each would recompile every module.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# The subprocesses in `tests.support.programs` import this package too, and needn't load pytest.
if pytest := sys.modules.get("pytest"):
    pytest.register_assert_rewrite("tests.support")
