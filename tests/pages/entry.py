"""AppTest cannot run an `st.App`, so it runs this."""

from app import main

main()
