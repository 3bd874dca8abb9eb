//! Pictures of scenes that are built by hand, so that they hold for any game.

use super::trail::Segment;
use super::*;
use crate::instance::Tile;
use crate::instance::scene::{Board, Look, Map, Turn};

/// `trail` holds `(row, column)`.
fn board(width: usize, height: usize, trail: &[(usize, usize)]) -> Board {
    let trail = trail.iter().map(|&(row, column)| Tile { row, column }).collect();
    Board { width, height, looks: vec![Look::Floor; width * height], trail, fails: false }
}

fn picture(scene: Scene) -> Picture {
    let panels = vec![Panel { scene, support: None, caption: vec!["caption".into()] }];
    Picture { title: "title".into(), panels, theme: Theme::Dark }
}

/// In tiles.
fn segments(board: &Board) -> Vec<Segment> {
    lanes::segments(board, &lanes::steps(board), 1.0)
}

/// Where each step crosses from one tile to the next.
fn crossings(board: &Board) -> Vec<Point> {
    segments(board).iter().filter(|piece| piece.end.fract() == 0.5).map(|piece| piece.to).collect()
}

#[test]
fn a_walk_that_never_doubles_back_keeps_to_the_middle() {
    let walk = board(3, 3, &[(0, 0), (0, 1), (1, 2), (2, 2)]);
    let middles = [(1.0, 0.5), (2.0, 1.0), (2.5, 2.0)].map(|(x, y)| Point::new(x, y));
    assert_eq!(crossings(&walk), middles);
}

#[test]
fn each_pass_over_an_edge_has_its_own_lane_and_the_line_is_unbroken() {
    for other in [(0, 1), (1, 1)] {
        let walk = board(2, 2, &[(0, 0), other, (0, 0), other, (0, 0)]);
        let crossings = crossings(&walk);
        assert_eq!(crossings.len(), 4);
        for (index, &a) in crossings.iter().enumerate() {
            assert!(crossings[..index].iter().all(|&b| (a - b).length() > 0.15), "{crossings:?}");
        }
        assert!(segments(&walk).windows(2).all(|pair| pair[0].to == pair[1].from));
    }
}

#[test]
fn a_wrap_leaves_by_one_edge_and_enters_by_the_other() {
    let pieces = segments(&board(3, 3, &[(1, 2), (1, 2), (1, 0)]));
    let across: Vec<_> = pieces.iter().map(|piece| (piece.from.x, piece.to.x)).collect();
    assert_eq!(across, [(2.5, 3.0), (0.0, 0.5)]);
}

#[test]
fn the_trail_is_raised_exactly_on_walls() {
    let mut walk = board(3, 1, &[(0, 0), (0, 1), (0, 2)]);
    walk.looks[1] = Look::Wall;
    let raised: Vec<_> = segments(&walk).iter().map(|piece| piece.raised).collect();
    assert_eq!(raised, [false, true, true, false]);
}

#[test]
fn every_look_gives_another_picture() {
    use Look::{Black, Coin, Floor, Food, Goal, Hazard, Start, Wall, White};
    let mut seen = Vec::new();
    for look in [Floor, Wall, Coin, Start, Goal, Hazard, Food(1), Food(2), Black, White] {
        let picture = picture(Scene::Board(Board { looks: vec![look], ..board(1, 1, &[]) }));
        let drawn = (picture.png().unwrap(), picture.svg().unwrap());
        assert!(seen.iter().all(|(png, svg)| *png != drawn.0 && *svg != drawn.1), "{look:?}");
        seen.push(drawn);
    }
}

#[test]
fn food_turns_with_the_board_and_is_greyed_where_it_was_eaten() {
    let mut walk = board(3, 3, &[(0, 1), (0, 2), (1, 2)]);
    (walk.looks[0], walk.looks[1], walk.looks[7]) = (Look::Food(1), Look::Food(2), Look::Food(3));
    let (turns, palette) = ([Turn { after: 1, quarters: 1 }], Theme::Dark.palette());
    let items = items::Items::new(&walk, &lanes::steps(&walk), &turns, 1.0, 0.1);
    let discs = |time, wanted| {
        let centres = items.shapes(time, palette).into_iter().find_map(|shape| match shape {
            Shape::Discs { centres, colour, .. } if colour == wanted => Some(centres),
            _ => None,
        });
        centres.unwrap().iter().map(|at| (at.y as usize, at.x as usize)).collect::<Vec<_>>()
    };
    assert_eq!(discs(1.0, palette.food), [(0, 0), (0, 1), (2, 1)]);
    assert_eq!(discs(1.5, palette.food), [(1, 2), (1, 0)]);
    assert_eq!(discs(2.0, palette.spent_coin), [(0, 2), (1, 2)]);
}

#[test]
fn the_largest_and_the_longest_boards_give_pictures_of_a_bounded_size() {
    for (width, height) in [(1000, 1000), (1_000_000, 1), (1, 1_000_000)] {
        let picture = picture(Scene::Board(board(width, height, &[(0, 0)])));
        let pixmap = raster::render(&picture.lay_out(STILL).into_still(), 1).unwrap();
        assert!((2000..2800).contains(&pixmap.width().max(pixmap.height())));
        assert!(picture.svg().unwrap().len().max(picture.pdf().unwrap().len()) < 100_000);
    }
}

#[test]
fn a_map_has_y_pointing_up_and_its_tour_is_closed() {
    let points = vec![(0.0, 0.0), (4.0, 0.0), (0.0, 2.0)];
    let svg = picture(Scene::Map(Map { points, tour: vec![0, 1, 2], ..Map::default() })).svg();
    let svg = svg.unwrap();
    for leg in ["M12 492L972 492", "M972 492L12 12", "M12 12L12 492"] {
        assert!(svg.contains(leg), "{leg} in {svg}");
    }
}

#[test]
fn maps_with_no_extent_or_a_huge_one_are_drawn() {
    for points in [vec![(3.0, 3.0)], vec![(1.0, 1.0); 3], vec![(f64::MAX, 0.0), (f64::MIN, 1.0)]] {
        let all: Vec<_> = (0..points.len()).collect();
        let picture =
            picture(Scene::Map(Map { points, groups: all.clone(), tour: all, ..Map::default() }));
        let svg = picture.svg().unwrap();
        assert!(!svg.contains("NaN") && !svg.contains("inf"), "{svg}");
        assert!(picture.png().is_ok() && picture.gif().is_ok());
    }
}

#[test]
fn the_frames_of_a_gif_add_up_to_the_still() {
    let picture = picture(Scene::Board(board(3, 3, &[(0, 0), (0, 1), (1, 1), (0, 1), (0, 2)])));
    let still = raster::render(&picture.lay_out(ANIMATED).into_still(), 1).unwrap();
    let bytes = picture.gif().unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(&bytes[..]).unwrap();
    let (mut shown, mut frames) = (vec![[0; 3]; still.pixels().len()], 0);
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let [left, top, width] = [frame.left, frame.top, frame.width].map(usize::from);
        for (at, pixel) in frame.buffer.chunks(4).enumerate().filter(|(_, pixel)| pixel[3] > 0) {
            let (x, y) = (left + at % width, top + at / width);
            shown[y * still.width() as usize + x].copy_from_slice(&pixel[..3]);
        }
        frames += 1;
    }
    assert_eq!(frames, 13);
    let pairs = raster::colours(&still).flatten().zip(shown.into_iter().flatten());
    assert!(pairs.map(|(a, b)| a.abs_diff(b)).max() < Some(24));
}

#[test]
fn captions_break_between_words_and_inside_long_ones() {
    assert_eq!(wrap("ab cd efghijkl", 5), ["ab cd", "efghi", "jkl"]);
    assert_eq!(wrap("a 1, b 22", 7), ["a 1,", "b 22"]);
}
