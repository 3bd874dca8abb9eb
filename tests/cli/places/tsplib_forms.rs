//! TSPLIB files and tours as people write them.

use chemman::{Instance, Options, Status, Verdict, solve};

use crate::support::{chemman, json, json_of, outside_data, repository};

fn five() -> String {
    std::fs::read_to_string(repository("tests/cases/five.tsp")).unwrap()
}

#[test]
fn each_odd_file_has_its_length_and_warns_only_with_cause() {
    for (arguments, length, warning) in [
        (
            "unit-square.tsp",
            0.0,
            "erases them here: the nodes span only about 1; use EDGE_WEIGHT_TYPE EXACT_2D",
        ),
        ("geo-decimal.tsp", 144.0, "the end of 10.98 is no count of minutes"),
        ("decimal-weights.tsp", 160.0, ""),
        ("int-max.atsp", 217.0, ""),
        ("fixed-edge.tsp", 180.0, ""),
        ("geom.tsp", 380_080.0, ""),
        ("exact-2d.tsp", 160.0, ""),
        ("five.tsp --no-return", 120.0, ""),
        ("five.tsp.gz", 160.0, ""),
        ("nodes-from-0.tsp", 160.0, ""),
        ("extra-keyword.tsp", 160.0, "line 2: the keyword UPPER is unknown"),
        ("no-format.tsp", 160.0, ""),
        ("asymmetric-as-tsp.tsp", 135.0, "TYPE says that costs are symmetric"),
        ("sets-under-tsp.gtsp", 127.0, ""),
    ] {
        let mut command = chemman();
        command.current_dir(repository("tests/cases")).args(["solve", "--json"]);
        let output = command.args(arguments.split(' ')).output().unwrap();
        let said = str::from_utf8(&output.stderr).unwrap();
        assert!(
            said.contains(warning) && said.is_empty() == warning.is_empty(),
            "{arguments}: {said}"
        );
        let result = json_of(&output);
        assert_eq!(
            (&result["status"], result["length"].as_f64()),
            (&"optimal".into(), Some(length)),
            "{arguments}"
        );
    }
}

#[test]
fn a_tour_from_0_with_commas_or_as_edges_is_valid() {
    for tour in ["from-0", "from-0-last-first", "commas", "edges"] {
        let result = json(chemman().args([
            "score",
            "tests/cases/five.tsp",
            &format!("tests/cases/{tour}.tour"),
        ]));
        assert_eq!(
            (&result["verdict"], &result["score"]),
            (&"valid".into(), &160.into()),
            "{tour}"
        );
    }
}

#[test]
fn the_size_of_the_instance_decides_how_a_list_is_read() {
    let tour = Instance::parse("tsplib", five()).unwrap();
    for text in [
        "5 1 2 3 5 4",
        "5\n0\n1\n2\n4\n3",
        "5 4 1 2 3",
        "5\n4 1 2 3",
        "4\n3 0 1 2",
        "5 0 1 2 4 3 0",
        "6 1 2 3 5 4 1",
        "[0, 1, 2, 4, 3, 0]",
        "(1; 2; 3; 5; 4)",
        "1 -> 2 -> 3 -> 5 -> 4 -> 1",
        "0.000e+00\n1.000e+00\n2.000e+00\n4.000e+00\n3.000e+00",
        "NAME: t\nLENGTH: 160\nTOUR_SECTION\n0 1 2 4 3 -1",
        "order,name\n1,1\n2,2\n3,3\n4,5\n5,4",
    ] {
        let replay = tour.replay(text).unwrap();
        assert_eq!((replay.verdict, replay.score.value()), (Verdict::Valid, 160), "{text}");
    }
    for (text, reason) in [
        ("3\n0 1 2", "2 nodes left: 4 5"),
        ("3 0 1 2", "1 node left: 5"),
        ("0 1 2 3 5", "move 5 (node 6): the nodes are 1 to 5"),
        ("5 5\n0 1 30\n1 2 40\n2 4 25\n4 1 25\n1 0 40", "move 5 (node 2): it was visited before"),
    ] {
        assert_eq!(tour.replay(text).unwrap().reason.as_deref(), Some(reason), "{text}");
    }
    let path = tour.with_no_return().unwrap();
    assert_eq!(path.replay("5 1 2 3 4 5").unwrap().score.value(), 125);
    assert_eq!(path.replay("1 2 3 5 4 1").unwrap().verdict, Verdict::Invalid);
}

#[test]
fn a_file_that_counts_from_0_keeps_its_numbers_in_flags_and_routes() {
    let result =
        json(chemman().args(["solve", "tests/cases/nodes-from-0.tsp", "--first=0", "--last=4"]));
    assert_eq!((&result["route"], &result["score"]), (&"0 1 2 3 4".into(), &125.into()));
    let matrix = "DIMENSION: 3\nEDGE_WEIGHT_SECTION\n1 2 3\nGTSP_SET_SECTION\n0 0 1 -1\n1 2 -1";
    let sets = Instance::parse("tsplib", matrix).unwrap();
    assert_eq!(["0 2", "1 2"].map(|tour| sets.replay(tour).unwrap().score.value()), [4, 6]);
}

#[test]
fn keywords_out_of_place_and_evident_layouts_give_the_same_matrix() {
    for (text, warns) in [
        ("EDGE_WEIGHT_TYPE: UPPER_ROW\nEDGE_WEIGHT_SECTION\n12 13 14 23 24 34", false),
        (
            "EDGE_WEIGHT_TYPE: LOWER_ROW\nEDGE_WEIGHT_FORMAT: EXPLICIT\nEDGE_WEIGHT_SECTION\n12 13 23 14 24 34",
            false,
        ),
        (
            "EDGE_WEIGHT_SECTION\nEDGE_WEIGHT_FORMAT: UPPER_ROW\n12 13 14\n23 24 34\nDIMENSION: 4",
            false,
        ),
        ("EDGE_WEIGHT_SECTION\n0 12 0 13 23 0 14 24 34 0", false),
        ("EDGE_WEIGHT_FORMAT: UPPER_ROW\nEDGE_WEIGHT_SECTION\n0 12 13 14 0 23 24 0 34 0", true),
        ("EDGE_WEIGHT_TYPE: EUC_2D\nEDGE_WEIGHT_SECTION\n0 12 13 14 0 23 24 0 34 0", true),
    ] {
        let instance = Instance::parse("tsplib", format!("DIMENSION: 4\n{text}")).unwrap();
        assert_eq!(instance.warnings().len(), usize::from(warns), "{text}");
        for (a, b) in [(1, 2), (1, 3), (1, 4), (2, 3), (2, 4), (3, 4)] {
            assert_eq!(
                instance.replay(&format!("{a} {b}")).unwrap().score.value(),
                2 * (10 * a + b),
                "{text}"
            );
        }
    }
}

#[test]
fn what_would_change_the_problem_or_could_mean_two_things_is_refused() {
    let with = |more: &str| five().replace("EOF", more);
    for (text, message) in [
        (with("CAPACITY: 10"), "line 10: the keyword CAPACITY is not supported"),
        (with("SALESMEN: 2"), "the keyword SALESMEN is not supported"),
        (with("PRIZES\n1 5\n2 7"), "the keyword PRIZES is not supported"),
        (with("DEPOT_SECTION\n1\n-1"), "the keyword DEPOT_SECTION is not supported"),
        (with("FIXED_EDGES_SECTION\n1 6\n-1"), "line 11: expected a node number from 1 to 5"),
        (with("FIXED_EDGES_SECTION\n2 2\n-1"), "line 11: a fixed edge needs two different nodes"),
        (
            with("FIXED_EDGES_SECTION\n1 3\nGTSP_SET_SECTION\n1 1 2 -1 2 3 4 5 -1"),
            "together with sets",
        ),
        (
            "DIMENSION: 4\nEDGE_WEIGHT_SECTION\n12 13 14 23 24 34".into(),
            "give an EDGE_WEIGHT_FORMAT",
        ),
    ] {
        let error = Instance::parse("tsplib", &text).expect_err(message).to_string();
        assert!(error.contains(message), "{error:?} lacks {message:?}");
    }
}

#[test]
fn a_tour_without_a_fixed_edge_is_not_valid() {
    let replay =
        Instance::open(repository("tests/cases/fixed-edge.tsp")).unwrap().replay("1 2 3 5 4");
    assert_eq!(replay.unwrap().reason.as_deref(), Some("the fixed edge 1 3 is not used"));
}

/// TSPLIB lists 41,345 for the path that is left when the fixed edge of 3,869 is taken out.
#[test]
#[ignore = "needs CHEMMAN_DATA"]
fn the_published_instance_with_a_fixed_edge_has_its_optimum() {
    let instance = Instance::open(outside_data("tsplib/tsp/linhp318.tsp")).unwrap();
    let solution = solve(&instance, &Options::default().proof(true)).unwrap();
    assert_eq!((solution.status, solution.length), (Status::Optimal, Some(41_345.0 + 3_869.0)));
    assert_eq!(solution.proof.unwrap().verify(&instance).ok(), solution.score);
}
