import asyncio
import os
import shutil

import pytest
from filelock import FileLock
from platformdirs import user_cache_path


@pytest.fixture(scope="session")
def browser():
    """A real browser: the machine's Chromium, else a private Firefox from conda-forge, which needs no root."""
    from selenium import webdriver

    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if chromium and (driver := shutil.which("chromedriver")):
        options = webdriver.ChromeOptions()
        options.binary_location = chromium
        for flag in (
            "--headless",
            "--no-sandbox",
            "--disable-dev-shm-usage",
            "--disable-background-networking",
        ):
            options.add_argument(flag)
        session = webdriver.Chrome(options, webdriver.ChromeService(driver))
    else:
        prefix = _private_firefox()
        options = webdriver.FirefoxOptions()
        options.binary_location = str(next(prefix.glob("bin/FirefoxApp/**/firefox")))
        options.add_argument("--headless")
        # The package does not bring the libraries that Firefox loads, so they are installed beside it.
        environment = os.environ | {"LD_LIBRARY_PATH": str(prefix / "lib")}
        service = webdriver.FirefoxService(str(prefix / "bin" / "geckodriver"), env=environment)
        session = webdriver.Firefox(options, service)
    with session:
        yield session


def _private_firefox():
    import rattler

    async def install():
        packages = await rattler.solve(
            ["conda-forge"],
            ["firefox", "geckodriver", "gtk3", "alsa-lib", "dbus"],
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(packages, prefix, show_progress=False)

    prefix = user_cache_path("octave-compat-tests", ensure_exists=True) / "firefox"
    with FileLock(prefix.with_suffix(".lock")):
        if not (prefix / "finished").exists():
            asyncio.run(install())
            (prefix / "finished").touch()
    return prefix
