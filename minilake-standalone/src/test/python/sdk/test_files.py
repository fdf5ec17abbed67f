import base64
import io
import random

import pytest
from databricks.sdk.errors import AlreadyExists, BadRequest, DatabricksError, NotFound, ResourceAlreadyExists
from databricks.sdk.service.workspace import ExportFormat, ImportFormat, Language, ObjectType

CONTENT = random.Random(1).randbytes(2_500_000)
COMMENTS = {Language.PYTHON: "#", Language.SQL: "--", Language.SCALA: "//", Language.R: "#"}
NOTEBOOK = "{0} Databricks notebook source\n{0} MAGIC %md\n{0} MAGIC Olá\n\n{0} COMMAND ----------\n\nf(1)\n"


@pytest.fixture
def volume(sql):
    sql("CREATE VOLUME v")
    return "/Volumes/main/default/v"


def test_files_and_directories(w, volume):
    path = f"{volume}/in/a b+c%#?.bin"
    w.files.upload(path, io.BytesIO(CONTENT))
    w.files.create_directory(f"{volume}/in/sub")

    assert w.files.download(path).contents.read() == CONTENT
    assert int(w.files.get_metadata(path).content_length) == len(CONTENT)
    listed = w.files.list_directory_contents(f"{volume}/in", page_size=1)
    assert [(entry.path, entry.is_directory) for entry in listed] == [(path, False), (f"{volume}/in/sub/", True)]
    with pytest.raises(AlreadyExists):
        w.files.upload(path, io.BytesIO(b""), overwrite=False)
    with pytest.raises(BadRequest, match="not empty"):
        w.files.delete_directory(f"{volume}/in")
    w.files.delete(path)
    w.files.delete_directory(f"{volume}/in/sub")
    with pytest.raises(NotFound):
        w.files.get_directory_metadata(f"{volume}/in/sub")
    with pytest.raises(NotFound):
        w.files.upload("/Volumes/main/default/none/a", io.BytesIO(b""))


@pytest.mark.parametrize("parallel", [False, True])
def test_a_large_file_goes_up_and_down(w, volume, tmp_path, parallel):
    large = CONTENT * 22
    (tmp_path / "up").write_bytes(large)
    w.files.upload_from(f"{volume}/a", str(tmp_path / "up"), use_parallel=parallel)
    w.files.upload(f"{volume}/b", io.BytesIO(large), use_parallel=parallel)

    for name in "ab":
        w.files.download_to(f"{volume}/{name}", str(tmp_path / name), use_parallel=parallel)
        assert (tmp_path / name).read_bytes() == large


def test_dbfs(w, volume):
    w.dbfs.mkdirs("/in")
    w.dbfs.upload("/in/a", io.BytesIO(CONTENT))
    w.dbfs.put("/in/b", contents=base64.b64encode(b"two").decode())
    w.dbfs.move("/in", "/out")
    w.dbfs.copy("dbfs:/out/b", f"{volume}/b")

    assert w.dbfs.download("/out/a").read() == CONTENT
    assert base64.b64decode(w.dbfs.read("/out/a", offset=5, length=3).data) == CONTENT[5:8]
    assert [(file.path, file.file_size) for file in w.dbfs.list("/", recursive=True)] == [
        ("/out/a", len(CONTENT)),
        ("/out/b", 3),
    ]
    assert w.dbutils.fs.head(f"{volume}/b") == "two"
    with pytest.raises(ResourceAlreadyExists):
        w.dbfs.create("/out/a")
    with pytest.raises(DatabricksError, match="not empty"):
        w.api_client.do("POST", "/api/2.0/dbfs/delete", body={"path": "/out"})
    w.dbfs.delete("/out", recursive=True)
    assert not w.dbfs.exists("/out")


@pytest.mark.parametrize("language", COMMENTS)
def test_a_notebook_survives_each_format(w, language):
    source = NOTEBOOK.format(COMMENTS[language]).encode()
    w.workspace.upload("/Shared/n", source, language=language, format=ImportFormat.SOURCE)

    for name in ["JUPYTER", "HTML", "DBC", *(["R_MARKDOWN"] if language == Language.R else [])]:
        exported = w.workspace.export("/Shared/n", format=ExportFormat[name])
        w.workspace.import_(f"/Shared/{name}", content=exported.content, format=ImportFormat[name])
        assert w.workspace.get_status(f"/Shared/{name}").language == language
        assert w.workspace.download(f"/Shared/{name}", format=ExportFormat.SOURCE).read() == source


@pytest.mark.parametrize(("name", "files"), [("DBC", []), ("SOURCE", []), ("AUTO", ["/Shared/to/data.bin"])])
def test_a_directory_travels_as_an_archive(w, name, files):
    w.workspace.mkdirs("/Shared/from/sub")
    w.workspace.upload("/Shared/from/sub/n.py", NOTEBOOK.format("#").encode(), format=ImportFormat.AUTO)
    w.workspace.upload("/Shared/from/data.bin", CONTENT, format=ImportFormat.RAW)

    archive = w.workspace.export("/Shared/from", format=ExportFormat[name]).content
    w.workspace.import_(
        "/Shared/to.zip" if name == "AUTO" else "/Shared/to", content=archive, format=ImportFormat[name]
    )
    found = {item.path: item.object_type for item in w.workspace.list("/Shared/to", recursive=True)}
    assert found == {"/Shared/to/sub/n": ObjectType.NOTEBOOK} | dict.fromkeys(files, ObjectType.FILE)
    assert all(w.workspace.download(file).read() == CONTENT for file in files)


def test_workspace_refusals(w):
    w.workspace.upload("/Shared/a.txt", b"a", format=ImportFormat.AUTO)
    with pytest.raises(ResourceAlreadyExists):
        w.workspace.upload("/Shared/a.txt", b"b", format=ImportFormat.AUTO)
    with pytest.raises(NotFound, match="parent folder"):
        w.workspace.upload("/Shared/none/a.txt", b"a", format=ImportFormat.AUTO)
    with pytest.raises(DatabricksError, match="not a Jupyter notebook"):
        w.workspace.upload("/Shared/n", b"[", format=ImportFormat.JUPYTER)
    with pytest.raises(DatabricksError, match="protected"):
        w.workspace.delete("/Shared", recursive=True)
    w.workspace.delete("/Shared/a.txt")
    assert not list(w.workspace.list("/Shared"))
