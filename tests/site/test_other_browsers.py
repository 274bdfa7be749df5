"""One journey in Firefox and in WebKit, as a system has them, through their own WebDrivers."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

pytestmark = pytest.mark.long
QUIET_FIREFOX = {
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,  # the site is at an address, and needs no name looked up
}


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, f"{names[0]} is not on the PATH. .ci/browsers installs it."
    return found


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("--headless")
    for name, value in QUIET_FIREFOX.items():
        options.set_preference(name, value)
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    command = [
        program("Xvfb"),
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1440x900x24",
        "-nolisten",
        "tcp",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            env = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=env)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            screen.terminate()


@pytest.mark.parametrize("launch", [firefox, webkit])
def test_fail_hang_fix_reload_and_use_a_compiled_package(whole, launch):
    with launch() as driver:

        def find(selector):
            return driver.find_element("css selector", selector)

        def shows(selector, words):
            wait = WebDriverWait(driver, 90, ignored_exceptions=[WebDriverException])
            wait.until(lambda _: words in find(selector).get_property("textContent"), words)

        def type_in(*keys):
            for each in keys:
                find(".cm-content").send_keys(each)

        driver.get(f"{whole}lessons/03_termination/#leak")
        find(".bar [data-do=check]").click()
        shows("[role=status]", "1 of 2 checks pass.")
        shows("#debugger", "The customer sends")
        type_in(Keys.CONTROL + Keys.HOME, Keys.DOWN * 5, Keys.END, Keys.ENTER, "while 1: pass")
        find(".bar [data-do=check]").click()
        shows("[role=status]", "still running after 4 seconds")
        type_in(Keys.CONTROL + Keys.HOME, Keys.DOWN * 6, Keys.END, Keys.BACKSPACE * 13, "return")
        driver.refresh()
        find(".bar [data-do=check]").click()
        shows("[role=status]", "All 2 checks pass.")

        find(".menu summary").click()
        driver.execute_script("arguments[0].click()", find(".menu [data-lesson$=_tools]"))
        shows(".menu summary", "Tools")
        driver.execute_script("location.hash = 'after'")
        shows("#file-title", "The demo")
        find(".bar [data-do=run]").click()
        shows("#output", "model calls")
