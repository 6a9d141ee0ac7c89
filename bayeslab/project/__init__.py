"""A table, the choices made for it, what follows from them, and its file. No Streamlit here."""
