"""The compiled kernels. Where they cannot be built, the install goes on and NumPy does their work.

With EARMARK_REQUIRE_KERNELS=1, as for a release, that is an error.
"""

import os
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

NATIVE = Path("engine/media/native")
# With no fused multiply-adds, every processor gives the same bits. kernels.h tells MSVC the same.
GCC_AND_CLANG_FLAGS = ["-std=c11", "-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"]
MSVC_FLAGS = ["/std:c11", "/O2", "/fp:precise"]


class BuildKernels(build_ext):
    """The build of a plain C library, which ctypes loads, with the flags of the compiler at hand."""

    def build_extension(self, ext: Extension) -> None:
        ext.extra_compile_args = MSVC_FLAGS if self.compiler.compiler_type == "msvc" else GCC_AND_CLANG_FLAGS
        super().build_extension(ext)

    def get_libraries(self, ext: Extension) -> list[str]:
        """Return the maths library where it stands apart, and never Python's."""
        return [] if os.name == "nt" else ["m"]

    def get_export_symbols(self, ext: Extension) -> list[str]:
        """Return none: the source marks its own, and has no ``PyInit_`` for Windows' linkers to demand."""
        return []


setup(
    ext_modules=[
        Extension(
            "earmark.engine.media._kernels",
            sorted(path.as_posix() for path in NATIVE.glob("*.c")),
            depends=sorted(path.as_posix() for path in NATIVE.glob("*.h")),
            optional=os.environ.get("EARMARK_REQUIRE_KERNELS", "0") in ("", "0"),
            py_limited_api=True,
        )
    ],
    cmdclass={"build_ext": BuildKernels},
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
