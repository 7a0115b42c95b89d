"""The compiled kernels. Where they cannot be built, the install goes on and NumPy does their work."""

from setuptools import Extension, setup

setup(
    ext_modules=[
        Extension(
            "earmark.engine.media._kernels",
            ["engine/media/native/spectra.c", "engine/media/native/images.c"],
            depends=["engine/media/native/kernels.h"],
            # With no fused multiply-adds, every processor gives the same bits.
            extra_compile_args=["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"],
            libraries=["m"],
            optional=True,
            py_limited_api=True,
        )
    ]
)
