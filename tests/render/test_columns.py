from toolschema.render.columns import columns


def test_wide_characters_keep_the_columns_aligned():
    assert columns([("検索", "1"), ("search", "2")]) == ["検索    1", "search  2"]
