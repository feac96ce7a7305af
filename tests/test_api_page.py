from api_page import PAGE, render


def test_the_api_reference_is_up_to_date():
    same = PAGE.read_text(encoding="utf-8") == render()
    assert same, "docs/api.md is stale; run `python tests/api_page.py`"
