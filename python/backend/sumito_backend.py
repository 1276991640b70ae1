"""maturin's build backend, with one more step. It packs a module or a program, and this wheel has both."""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import maturin

build_sdist = maturin.build_sdist
prepare_metadata_for_build_wheel = maturin.prepare_metadata_for_build_wheel

_DATA = Path("sumito._native.data")
"""maturin copies a folder of this name into the wheel, and an installer puts its `scripts` beside `python`."""


def get_requires_for_build_wheel(config_settings: Mapping[str, Any] | None = None) -> list[str]:
    if shutil.which("cargo") is None:
        sys.exit("error: building sumito needs Rust 1.89 or later, and cargo is not on the PATH")
    return []


get_requires_for_build_editable = get_requires_for_build_wheel


def build_wheel(
    wheel_directory: str, config_settings: Mapping[str, Any] | None = None, metadata_directory: str | None = None
) -> str:
    with _program_among_the_data():
        return maturin.build_wheel(wheel_directory, config_settings, metadata_directory)


def build_editable(
    wheel_directory: str, config_settings: Mapping[str, Any] | None = None, metadata_directory: str | None = None
) -> str:
    with _program_among_the_data():
        return maturin.build_editable(wheel_directory, config_settings, metadata_directory)


@contextlib.contextmanager
def _program_among_the_data() -> Iterator[None]:
    program = _build_program()
    (_DATA / "scripts").mkdir(parents=True, exist_ok=True)
    try:
        shutil.copy(program, _DATA / "scripts" / f"sumito{Path(program).suffix}")
        yield
    finally:
        shutil.rmtree(_DATA)


def _build_program() -> str:
    manifest = maturin.get_config()["manifest-path"]
    command = [
        "cargo",
        "rustc",
        "--locked",
        f"--manifest-path={manifest}",
        "--features=program",
        "--bin=sumito-program",
    ]
    # It aborts on a panic, as every other build of the program does. Only the module must unwind.
    command += ["--profile=wheel", "--message-format=json-render-diagnostics", "--", "-Cpanic=abort"]
    # As maturin sets it. Without it, PyO3 would link the program to Python.
    environment = os.environ | {"PYO3_BUILD_EXTENSION_MODULE": "1", "PYO3_PYTHON": sys.executable}
    messages = map(json.loads, subprocess.check_output(command, env=environment).splitlines())
    return str(next(message["executable"] for message in messages if message.get("executable")))
