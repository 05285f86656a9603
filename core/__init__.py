"""All that computes, reads or writes. Nothing here imports Qt."""

import os
import shlex

from platformdirs import user_cache_path

CACHE = user_cache_path("Tonewright", appauthor=False)

# numba and PyTensor read these once, on import. Users have no C compiler, and the folder that
# the program is installed in may be read-only.
os.environ["NUMBA_CACHE_DIR"] = str(CACHE / "numba")
os.environ["PYTENSOR_FLAGS"] = ",".join(
    [
        "cxx=",
        f"base_compiledir={shlex.quote(str(CACHE / 'pytensor'))}",
        f"generated_src_dir={shlex.quote(str(CACHE / 'pytensor' / 'source'))}",
    ]
)
