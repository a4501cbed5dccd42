//! Cases for Python. The samples in `testdata/frameworks/python` hold the HTTP frameworks' rules.

mod aiohttp;
mod django;
mod fastapi;
mod flask;
mod projects;
mod protocols;
mod tornado;
