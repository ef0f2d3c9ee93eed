//! `routes.csv` and `stuck.csv`.
