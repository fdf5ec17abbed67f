from playwright.sync_api import expect


def test_a_table_is_reached_by_keyboard_and_shows_its_columns_rows_and_history(console, page, lake):
    lake.sql("CREATE TABLE t (id INT COMMENT 'the key') USING DELTA", "INSERT INTO t VALUES (4711)")
    console.open("catalog")
    expect(page.get_by_role("treeitem", name="t", exact=True)).to_be_visible()
    page.get_by_role("treeitem", name="default").press("ArrowDown")
    page.keyboard.press("Enter")

    console.shows("the key")
    expect(page.get_by_role("treeitem", name="t", exact=True)).to_be_focused()
    page.get_by_role("tab", name="Columns").press("ArrowRight")
    console.shows("4711")
    page.keyboard.press("ArrowRight")
    page.get_by_role("row", name="CREATE TABLE").get_by_role("button").click()
    console.shows("VERSION AS OF 0")
    console.press("Run")
    console.shows("0 rows")


def test_what_is_missing_is_named(console, page):
    for address, name in [("catalog/main/default/gone", "gone"), ("job/7", "Job 7"), ("files/Workspace/x", "/x")]:
        console.open(address)
        expect(page.get_by_role("alert")).to_contain_text(name)
