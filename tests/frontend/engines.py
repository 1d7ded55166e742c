"""Firefox and WebKit as Debian ships them, which Playwright cannot drive. Their drivers have the same methods."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest
from marionette_driver.errors import MarionetteException
from marionette_driver.marionette import Marionette
from selenium import webdriver
from selenium.common import WebDriverException

from tests.support.server import free_port

PATIENCE_SECONDS = 60
# Marionette turns off updates and most reporting. With no proxy and no look-up of names, only loopback is left.
QUIET = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "toolkit.telemetry.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
}


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"{names[0]} is missing.")


@contextmanager
def firefox(folder):
    driver = Marionette(
        port=free_port(),
        app="fxdesktop",
        bin=program("firefox-esr", "firefox"),
        headless=True,
        prefs=QUIET,
        workspace=str(folder),
        gecko_log=str(folder / "log"),
    )
    try:
        driver.start_session()
        yield Tab(driver, driver.navigate)
    finally:
        driver.quit(in_app=False)
        driver.cleanup()


@contextmanager
def webkit(folder):
    command = program("WebKitWebDriver")
    with display() as name:
        environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "DISPLAY": name, "NO_AT_BRIDGE": "1"}
        service = webdriver.WebKitGTKService(command, env=environment, log_output=str(folder / "log"))
        with webdriver.WebKitGTK(service=service) as driver:
            yield Tab(driver, driver.get)


@contextmanager
def display():
    """A screen in memory, since WebKit has no headless mode."""
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield f":{process.stdout.readline().strip()}"
        finally:
            process.terminate()


class Tab:
    """Each action waits until its element is shown and the screen takes presses."""

    def __init__(self, driver, open):
        self.driver, self.open = driver, open

    def find(self, path):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            try:
                for element in self.driver.find_elements("xpath", f"/html[not(@data-settling)]{path}"):
                    if element.is_displayed() and element.is_enabled():
                        return element
            except (MarionetteException, WebDriverException):
                pass  # The screen changed between two questions.
            time.sleep(0.05)
        shown = self.driver.execute_script("return document.body.innerText")
        raise AssertionError(f"Nothing matches {path} in:\n{shown}")

    def read(self, words):
        return self.find(f"//main//*[contains(text(), '{words}')]")

    def click(self, words):
        self.find(f"//main//button[descendant-or-self::*/text() = '{words}']").click()

    def type(self, keys, into="//*[@data-focus]"):
        self.find(into).send_keys(keys)
