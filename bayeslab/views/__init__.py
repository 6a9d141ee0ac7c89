"""Results as pictures and words: pyvis graphs, Altair charts, sentences. No Streamlit here."""
