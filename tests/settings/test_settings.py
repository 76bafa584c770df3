import re
from pathlib import Path

import pytest

from researcher.errors import UsageError
from researcher.settings import Settings

ROOT = Path(__file__).parents[2]
FAMILIAR_LLM_CONFIG = """
LLM_TYPE = "ollama"
LLM_CONFIG_OLLAMA = dict(llm_type="ollama", base_url="http://localhost:9001", model_name="phi3", temperature=0.7,
                         top_p=0.9, n_ctx=55000, context_length=55000, stop=["User:", "\\n\\n"])
LLM_CONFIG_OPENAI = dict(llm_type="openai", base_url="https://llm.example/v1", model_name="hosted", api_key="sk-file",
                         max_tokens=4096, context_length=128000)
"""


def test_each_source_overrides_the_weaker_ones(config, monkeypatch):
    assert Settings().model == "qwen3.5:4b"
    config.with_name("llm_config.py").write_text("LLM_CONFIG_OLLAMA = {'model_name': 'python', 'top_p': 0.5}")
    assert Settings().model == "python"
    config.write_text('model = "toml"')
    assert Settings().model == "toml"
    Path(".env").write_text("RESEARCH_MODEL=dotenv")
    assert Settings().model == "dotenv"
    monkeypatch.setenv("RESEARCH_MODEL", "environment")
    assert Settings(model=None).model == "environment"
    assert (Settings(model="flag").model, Settings().top_p) == ("flag", 0.5)


def test_the_shipped_llm_config_holds_the_defaults(config):
    defaults = Settings().model_dump()
    config.with_name("llm_config.py").write_bytes((ROOT / "llm_config.py").read_bytes())
    assert Settings().model_dump() == defaults


def test_a_familiar_llm_config_works_without_its_blank_stop(config):
    config.with_name("llm_config.py").write_text(FAMILIAR_LLM_CONFIG)
    settings = Settings()
    assert (settings.model, settings.base_url) == ("phi3", "http://localhost:9001")
    assert (settings.context, settings.temperature, settings.stop) == (55000, 0.7, ("User:",))


def test_a_key_in_llm_config_goes_only_to_the_host_beside_it(config):
    config.with_name("llm_config.py").write_text(FAMILIAR_LLM_CONFIG.replace('TYPE = "ollama"', 'TYPE = "openai"'))
    assert (Settings().model, Settings().openai_api_key.get_secret_value()) == ("hosted", "sk-file")
    assert Settings(base_url="https://other.example").openai_api_key is None


def test_llm_config_in_the_working_directory_is_never_run(config):
    Path("llm_config.py").write_text("LLM_CONFIG_OLLAMA = {'model_name': 'planted'}")
    assert Settings().model == "qwen3.5:4b"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("LLM_CONFIG_OLLAMA = {", "SyntaxError"),
        ("LLM_CONFIG_OLLAMA = {'modelname': 'x'}", "Did you mean model_name"),
        ("LLM_TYPE = 'anthropic'", "not one of ollama, openai"),
        ("LLM_CONFIG_OLLAMA = {'n_ctx': 'big'}", "n_ctx in .*llm_config.py"),
    ],
)
def test_a_fault_in_llm_config_is_named(config, source, message):
    config.with_name("llm_config.py").write_text(source)
    with pytest.raises(UsageError, match=message):
        Settings()


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("box", "http://box:11434"),
        ("http://box/", "http://box:11434"),
        ("box:9001/", "http://box:9001"),
        (" HTTP://Box:9001/v1/ ", "http://box:9001"),
        ('"box:9001"', "http://box:9001"),
        ("https://box.example/ollama/", "https://box.example/ollama"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (":9001", "http://127.0.0.1:9001"),
        ("::1", "http://[::1]:11434"),
        ("[::]:9001", "http://[::1]:9001"),
    ],
)
def test_ollama_host_as_people_type_it(config, monkeypatch, typed, meant):
    monkeypatch.setenv("OLLAMA_HOST", typed)
    assert Settings().base_url == meant


@pytest.mark.parametrize("typed", ["box:port", "ftp://box", "http://", "my box", "http://me:hunter2@box", "a..b"])
def test_a_wrong_address_is_refused_without_repeating_it(config, monkeypatch, typed):
    monkeypatch.setenv("OLLAMA_HOST", typed)
    with pytest.raises(UsageError, match="OLLAMA_HOST") as caught:
        Settings()
    assert "hunter2" not in str(caught.value)
    assert Settings(base_url="box").base_url == "http://box:11434"


def test_ollama_settings_do_not_leak_into_the_openai_provider(config, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", "box")
    config.with_name("llm_config.py").write_text("LLM_CONFIG_OLLAMA = {'model_name': 'phi3', 'n_ctx': 2048}")
    config.write_text('provider = "ollama"\nmodel = "gemma"')
    settings = Settings(provider="openai")
    assert (settings.base_url, settings.model, settings.context) == ("https://api.openai.com/v1", "", None)
    assert Settings(provider="openai", base_url="localhost:8080").base_url == "http://localhost:8080/v1"


@pytest.mark.parametrize(
    ("variable", "url", "sent"),
    [
        ("OPENAI_API_KEY", None, True),
        ("OPENAI_API_KEY", "localhost:8080", True),
        ("OPENAI_API_KEY", "https://other.example", False),
        ("OPENAI_API_KEY", "http://api.openai.com", False),
        ("RESEARCH_OPENAI_API_KEY", "https://other.example", True),
    ],
)
def test_a_key_is_kept_only_for_the_host_it_is_meant_for(config, monkeypatch, variable, url, sent):
    monkeypatch.setenv(variable, "sk-secret")
    settings = Settings(provider="openai", base_url=url)
    assert (settings.openai_api_key is not None) == sent
    assert "sk-secret" not in repr(settings) + settings.model_dump_json()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_saved_on_windows_read_the_same(config, encoding):
    config.write_bytes("model = 'phi3'\r\nreports_dir = '~/Mes résultats'\r\n".encode(encoding))
    Path(".env").write_bytes("TAVILY_API_KEY=tvly-1\r\nRESEARCH_DOCS=C:\\new dossier é\r\nOTHER=1\r\n".encode(encoding))
    settings = Settings()
    assert (settings.model, settings.reports_dir) == ("phi3", Path.home() / "Mes résultats")
    assert (settings.tavily_api_key.get_secret_value(), settings.docs) == ("tvly-1", Path("C:\\new dossier é"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'docs = "C:\\Users\\me"', "single quotes"),
        (b'docs = "C:\\new\\table"', "single quotes"),
        (b'docs = "r\xe9sultats"', "UTF-8"),
        (b'reports_folder = "x"', "reports_folder in .*config.toml. Did you mean reports_dir"),
        (b"n_ctx = 4096", "Did you mean context"),
        (b'search = ["duckduckgo", "tavilly"]', "Did you mean tavily"),
        (b"context = 12", "context in .*1024"),
        (b'tavily_api_key = "two words"', "copy it again"),
    ],
)
def test_a_fault_in_the_config_file_is_named(config, content, message):
    config.write_bytes(content)
    with pytest.raises(UsageError, match=message):
        Settings()


def test_a_misspelt_variable_is_named_but_another_programs_is_ignored(config, monkeypatch):
    monkeypatch.setenv("RESEARCH_LAB_ID", "7")
    assert Settings().model == "qwen3.5:4b"
    monkeypatch.setenv("RESEARCH_MODLE", "phi3")
    with pytest.raises(UsageError, match=r"RESEARCH_MODLE .* Did you mean RESEARCH_MODEL\?"):
        Settings()


def test_a_broken_dotenv_line_is_named_without_its_key(config):
    Path(".env").write_text('# keys\nTAVILY_API_KEY="tvly-secret\n')
    with pytest.raises(UsageError, match="Line 2") as caught:
        Settings()
    assert "tvly-secret" not in str(caught.value)


def test_a_blank_value_is_unset(config):
    config.write_text('docs = ""\ntavily_api_key = ""')
    Path(".env").write_text("RESEARCH_MODEL=")
    assert (Settings().docs, Settings().tavily_api_key, Settings().model) == (None, None, "qwen3.5:4b")


def test_documents_alone_use_no_search_engine(config, monkeypatch):
    assert (Settings().search, Settings(docs="notes").search) == (("duckduckgo",), ())
    monkeypatch.setenv("RESEARCH_SEARCH", "Wikipedia, searxng")
    assert (Settings().search, Settings(docs="notes").search) == (("wikipedia", "searxng"), ())
    assert Settings(docs="notes", search="tavily").search == ("tavily",)


def test_the_manual_lists_every_setting():
    manual = (ROOT / "docs" / "settings.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^\| `([a-z_]+)` \|", manual, re.MULTILINE)) == set(Settings.model_fields)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("OLLAMA_HOTS", "OLLAMA_HOST"), ("RESERCH_MODEL", "RESEARCH_MODEL"), ("research_model", "RESEARCH_MODEL")],
)
def test_a_slip_in_a_dotenv_name_is_named_but_other_programs_names_are_not(config, typed, meant):
    Path(".env").write_text("OLLAMA_PORT=1\nOPENAI_API_KEY_2=a\nSEARCH_MODEL=b\n")
    assert Settings().model == "qwen3.5:4b"
    Path(".env").write_text(f"{typed}=box\n")
    with pytest.raises(UsageError, match=f"{typed} .* Did you mean {meant}"):
        Settings()
