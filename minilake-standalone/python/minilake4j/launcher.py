"""Finds Java, and runs the server's jar with it."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

# The JVM's options, for the command and for pytest. Those in MINILAKE_JAVA_OPTIONS come after them, and so win.
JVM_OPTIONS = [
    "-XX:-UsePerfData",
    # A test suite is over before the JIT's profiling pays.
    "-XX:TieredStopAtLevel=1",
    # What runs once in each test is else interpreted for the first 256 tests.
    "-XX:CompileThresholdScaling=0.125",
    "-XX:ReservedCodeCacheSize=128m",
]

OLDEST_JAVA = 17
ADVICE = (
    f"MiniLake needs Java {OLDEST_JAVA} or later. Install it, for example with 'apt install default-jre-headless',"
    " 'brew install --cask temurin' or from https://adoptium.net, and put it on the PATH or in JAVA_HOME."
)


class StartError(RuntimeError):
    """The server cannot start."""


def command(arguments: list[str]) -> list[str]:
    jar = os.environ.get("MINILAKE_JAR") or str(Path(__file__).with_name("minilake.jar"))
    options = shlex.split(os.environ.get("MINILAKE_JAVA_OPTIONS", ""), posix=os.name != "nt")
    return [find_java(), *JVM_OPTIONS, *options, "-jar", jar, *arguments]


def find_java() -> str:
    """That of JAVA_HOME, which Spark's users often keep old, or else that of the PATH."""
    home = os.environ.get("JAVA_HOME")
    faults = []
    for java in filter(None, [home and shutil.which("java", path=str(Path(home, "bin"))), shutil.which("java")]):
        version = java_version(java)
        if version is not None and version >= OLDEST_JAVA:
            return java
        faults.append(f"{java} does not run." if version is None else f"{java} is Java {version}.")
    raise StartError(" ".join([*(faults or ["Java was not found."]), ADVICE]))


def java_version(java: str) -> int | None:
    # The file spares the start of a JVM. A shim, such as macOS's, has none.
    release = Path(java).resolve().parent.parent / "release"
    if release.is_file():
        text = release.read_text(errors="replace")
    else:
        text = subprocess.run([java, "-version"], capture_output=True, text=True, errors="replace").stderr
    found = re.search(r'(?:JAVA_VERSION=| version )"(?:1\.)?(\d+)', text)
    return int(found[1]) if found else None


def main() -> None:
    """The command minilake4j, which takes the flags of the jar."""
    try:
        java = command(sys.argv[1:])
    except StartError as error:
        sys.exit(str(error))
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    if os.name == "nt":
        # There exec starts another process and returns the prompt.
        sys.exit(subprocess.call(java))
    os.execv(java[0], java)
