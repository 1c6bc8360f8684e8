"""The review page, in a real browser."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

pytestmark = pytest.mark.skipif(not shutil.which("chromedriver"), reason="needs Chromium and ChromeDriver")
SOURCE = "氏名を書きます。\n=書類を提出します。\n</script><img src=x onerror=alert(1)>の筐体です。\n"


@pytest.fixture
def page(run, tmp_path):
    result = run("--engine", "dict", "--no-gloss", "--report", tmp_path / "review.html", stdin=SOURCE)
    options = webdriver.ChromeOptions()
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync"
    for flag in flags.split() + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    options.add_experimental_option("prefs", {"download.default_directory": str(tmp_path)})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:
        browser.get((tmp_path / "review.html").as_uri())
        yield browser, result.stdout.decode()


def whole(browser):
    return browser.find_element("id", "whole").get_attribute("textContent")


def downloaded(browser, button, path):
    browser.find_element("id", button).send_keys(Keys.ENTER)
    WebDriverWait(browser, 30).until(lambda _: path.exists() and path.stat().st_size)
    return path


def test_the_page_shows_the_result_as_text_with_hard_sentences_first(page):
    browser, output = page
    assert whole(browser) == output
    assert browser.find_elements("tag name", "img") == []
    assert "筐体" in browser.find_element("css selector", "tr[data-index]").text


def test_corrections_by_keyboard_are_saved_and_serve_next_time(page, run, tmp_path):
    browser, output = page
    browser.find_element("css selector", '[data-index="0"] .edit').send_keys(Keys.ENTER)
    browser.find_element("css selector", '[data-index="1"] .correct').send_keys(Keys.ENTER)
    browser.switch_to.active_element.send_keys(Keys.END, "OK")
    corrected = output.replace("名前", "氏名").replace("出します。", "出します。OK")
    assert downloaded(browser, "save", tmp_path / "yasashii.txt").read_text("utf-8") == corrected
    terms = downloaded(browser, "export", tmp_path / "user-dict.csv")
    assert '"=' not in terms.read_text("utf-8")
    assert run("--no-gloss", "--user-dict", terms, stdin=SOURCE).stdout.decode() == corrected
    browser.find_element("id", "copy").click()
    assert browser.find_element("id", "status").text == "コピーしました。"
