"""The store of what models say of a study's items. None of it is ever a person's answer."""
