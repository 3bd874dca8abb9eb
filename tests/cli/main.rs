//! Tests that drive the real program. They form one binary, because each one links HiGHS anew.

mod support;

mod export;
mod export_models;
mod games;
mod score;
mod tsplib;
