import json

from playwright.sync_api import expect


def upload(page, name, content):
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def test_a_volume_file_is_uploaded_replaced_queried_and_deleted(console, page, lake):
    lake.sql("CREATE VOLUME v")
    name = "a b#?'é.csv"
    console.open("files/Volumes/main/default/v")
    upload(page, name, b"n\n1\n")
    console.shows(name)
    upload(page, name, b"n\n4711\n")
    page.get_by_role("button", name="Replace").click()
    console.shows("7 B")
    page.get_by_role("link", name=name).click()

    assert console.download("Download") == b"n\n4711\n"
    console.press("Query")
    console.press("Run")
    expect(page.locator(".grid")).to_contain_text("4711")
    page.go_back()
    console.press("Delete")
    console.press("Delete")
    console.shows("This folder is empty")


def test_an_edit_outlasts_other_pages_and_a_notebook_stays_one(console, page, lake):
    console.open("files/Workspace/Shared")
    cell = {"cell_type": "code", "source": ["print(1)"], "metadata": {}, "outputs": []}
    upload(page, "etl.ipynb", json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4}).encode())
    page.get_by_role("link", name="etl").click()
    console.shows("# Databricks notebook source")
    console.replace_text("# Databricks notebook source\nprint('é')")
    page.keyboard.press("Alt+3")
    console.shows("No jobs yet")
    page.go_back()
    console.shows("Unsaved")
    console.press("Save")

    expect(page.get_by_text("Unsaved")).to_have_count(0)
    [notebook] = lake.get("/api/2.0/workspace/list", path="/Shared")["objects"]
    assert notebook["object_type"] == "NOTEBOOK"
    assert "print('é')" in lake.read(notebook["path"])


def test_a_new_file_is_written(console, page, lake):
    console.open("files/Workspace")
    console.press("New file")
    page.get_by_label("Name").fill("notes.txt")
    console.press("Create")
    console.replace_text("remember")
    page.keyboard.press("Control+S")

    expect(page.get_by_text("Saved notes.txt")).to_be_visible()
    assert lake.read("/notes.txt") == "remember"
