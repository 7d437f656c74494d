"""The app: `streamlit run app.py`, or `workbench app`."""

from workbench.views import main

main()
