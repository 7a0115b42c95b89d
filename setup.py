"""The compiled kernels. Where they cannot be built, the install goes on and NumPy does their work.

With EARMARK_REQUIRE_KERNELS=1, as for a release, that is an error.
"""

import os
import sys
import sysconfig
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

NAME = "earmark.engine.media._kernels"
NATIVE = Path("engine/media/native")
# With no fused multiply-adds, every processor gives the same bits. kernels.h tells MSVC the same.
GCC_AND_CLANG_FLAGS = ["-std=c11", "-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"]
MSVC_FLAGS = ["/std:c11", "/O2", "/fp:precise"]


class BuildKernels(build_ext):
    """The build of a plain C library, which ctypes loads, with the flags of the compiler at hand."""

    def build_extension(self, ext: Extension) -> None:
        compiler = self.compiler.compiler_type
        ext.extra_compile_args = list(MSVC_FLAGS if compiler == "msvc" else GCC_AND_CLANG_FLAGS)
        if ext.name.endswith("_avx2"):
            if compiler == "mingw32":  # It does not align the stack for AVX.
                ext.extra_compile_args.append("-Wa,-muse-unaligned-vector-move")
            if sys.platform == "darwin":  # One library may hold code for both kinds of Mac.
                ext.extra_compile_args.append("-Xarch_x86_64")
            ext.extra_compile_args.append("/arch:AVX2" if compiler == "msvc" else "-mavx2")
        super().build_extension(ext)

    def get_libraries(self, ext: Extension) -> list[str]:
        """Return the maths library where it stands apart, and never Python's."""
        return [] if os.name == "nt" else ["m"]

    def get_export_symbols(self, ext: Extension) -> list[str]:
        """Return none: the source marks its own, and has no ``PyInit_`` for Windows' linkers to demand."""
        return []


# On Intel's and AMD's processors, a second library serves those that have AVX2. kernels.py chooses.
is_x86 = sysconfig.get_platform().endswith(("x86_64", "amd64", "universal2"))
setup(
    ext_modules=[
        Extension(
            name,
            sorted(path.as_posix() for path in NATIVE.glob("*.c")),
            depends=sorted(path.as_posix() for path in NATIVE.glob("*.h")),
            optional=os.environ.get("EARMARK_REQUIRE_KERNELS", "0") in ("", "0"),
            py_limited_api=True,
        )
        for name in ([NAME, f"{NAME}_avx2"] if is_x86 else [NAME])
    ],
    cmdclass={"build_ext": BuildKernels},
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
