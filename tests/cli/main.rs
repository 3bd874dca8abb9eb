//! Tests that drive the real program. They form one binary, because each one links HiGHS anew.

mod lab;
mod support;

mod demo;
mod export;
mod export_models;
mod games;
mod outside_solvers;
mod report;
mod resume;
mod run;
mod score;
mod tsplib;
