//! The layout with a row for each place, which holds its coordinates.

mod axes;

use super::cells::Sheet;
use super::degrees::{angle, decimal_part, hemisphere, hemisphere_of, is_wkt, pair};
use super::list::List;
use super::numbers::{Cell, DecimalMark, is_blank, is_number};
use super::roles::{Hint, Role, hint};
use super::{Claim, Parsed, ReadOptions, Reading, is_generated};
use crate::error::ParseError;
use crate::solver::problem::MAX_STOPS;
use crate::tours::formats::sheet::SheetRow;
use crate::tours::{Listing, Places};

pub(super) fn read(sheet: &Sheet, options: &ReadOptions) -> Option<Reading> {
    let is_flagged = options.names_any(&Role::PLANE) || options.names_any(&Role::GLOBE);
    if options.names_any(&Role::LEG) || (options.is_for_legs() && !is_flagged) {
        return None;
    }
    let is_coordinate =
        |cell: &str| matches!(hint(cell), Some(Hint::Is(Role::X | Role::Lat) | Hint::Both(_)));
    let list = List::new(sheet, options, |row| {
        !options.columns.is_empty() || row.cells().any(is_coordinate)
    });
    let mut points = Points { sheet, options, list, may_be_degrees: false, is_guessed_pair: false };
    let claim = if is_flagged || points.has_named_axes() {
        Claim::Header
    } else {
        points.claim_of_cells()?
    };
    Some(Reading { claim, places: points.places() })
}

struct Points<'a> {
    sheet: &'a Sheet,
    options: &'a ReadOptions,
    list: List<'a>,
    /// Whether coordinates that are read as x and y could be degrees, for all that the header says.
    may_be_degrees: bool,
    /// Whether they share a cell, and nothing says what they are.
    is_guessed_pair: bool,
}

impl<'a> Points<'a> {
    /// x, y and perhaps z, or the latitude and the longitude.
    fn axes(&self) -> Vec<Role> {
        Role::PLANE
            .into_iter()
            .chain(Role::GLOBE)
            .filter(|role| self.list.roles.contains_key(role))
            .collect()
    }

    /// The cell that holds a coordinate, cut down to its half if it holds both.
    fn coordinate(&self, row: &'a SheetRow, axis: Role) -> Cell<'a> {
        let cell = Cell::of(row, self.list.roles[&axis]);
        let uses_cell = |role| role != Role::Name && self.list.column(role) == Some(cell.column);
        let is_shared = self.list.roles.keys().any(|&role| role != axis && uses_cell(role));
        let Some(halves) = pair(cell.text).filter(|_| is_shared) else { return cell };
        let flagged =
            self.options.columns.iter().map(|&(role, _)| role).find(|&role| uses_cell(role));
        let first = match (hemisphere_of(halves[0]), flagged, hint(self.list.title(cell.column))) {
            (Some(first), ..) => first,
            _ if is_wkt(cell.text) && Role::GLOBE.contains(&axis) => Role::Lon,
            _ if is_wkt(cell.text) => Role::X,
            (_, Some(first), _) | (_, _, Some(Hint::Both(Some([first, _])))) => first,
            _ => self.axes()[0],
        };
        Cell { text: halves[usize::from(first != axis)], ..cell }
    }

    /// The column of N and S, or of E and W, that belongs to an axis.
    fn hemisphere_column(&self, axis: Role) -> Option<usize> {
        let list = &self.list;
        let has_letters = |axis, column| {
            list.texts(column).all(|cell| hemisphere(cell).is_some_and(|it| it.0 == axis))
        };
        let has_letters_after =
            |axis| list.column(axis).is_some_and(|at| has_letters(axis, at + 1));
        if Role::GLOBE.into_iter().all(has_letters_after) {
            return Some(list.column(axis)? + 1);
        }
        list.hinted(Hint::Hemisphere).into_iter().find(|&column| has_letters(axis, column))
    }

    fn decimal_mark(&self) -> Parsed<DecimalMark> {
        if is_generated(self.sheet) {
            return Ok(DecimalMark::Point);
        }
        let number = |row, axis| {
            let cell = self.coordinate(row, axis);
            let is_angle = Role::GLOBE.contains(&axis);
            if is_angle {
                Cell { text: decimal_part(cell.text), is_small: true, ..cell }
            } else {
                cell
            }
        };
        let of_axis = |axis| self.list.body.iter().map(|row| number(row, axis)).collect();
        let prizes = self.list.column(Role::Prize).map(|column| self.list.cells(column).collect());
        let columns = self.axes().into_iter().map(of_axis).chain(prizes);
        DecimalMark::of(columns.map(Vec::into_iter), self.sheet)
    }

    fn points(&self, mark: DecimalMark) -> Parsed<Vec<[f64; 3]>> {
        let mut points = vec![[0.0; 3]; self.list.body.len()];
        for (at, axis) in self.axes().into_iter().enumerate() {
            let letters = self.hemisphere_column(axis);
            for (point, row) in points.iter_mut().zip(self.list.body) {
                let cell = self.coordinate(row, axis);
                let value = match axis {
                    Role::Lat => angle(cell.text, axis, mark)
                        .ok_or_else(|| cell.expected("the latitude in degrees"))?,
                    Role::Lon => angle(cell.text, axis, mark)
                        .ok_or_else(|| cell.expected("the longitude in degrees"))?,
                    _ => mark.number(cell, &axis.to_string())?,
                };
                let is_negative = letters
                    .and_then(|column| hemisphere(row.cell(column)))
                    .is_some_and(|it| it.1 < 0.0);
                point[at] = if is_negative { -value.abs() } else { value };
            }
        }
        Ok(points)
    }

    /// The likeliest column that tells all places apart: a label, leading words, an id, or leading whole numbers.
    fn name_column(&self) -> Option<usize> {
        let list = &self.list;
        let first_axis = self.axes().iter().map(|axis| list.roles[axis]).min()?;
        // With a header, later words are remarks.
        let leading =
            || list.free().filter(move |&column| column < first_axis || list.header.is_none());
        let words = leading().filter(|&column| !list.texts(column).all(is_number));
        let wholes =
            leading().filter(|&column| list.texts(column).all(|cell| cell.parse::<u64>().is_ok()));
        let mut all = list
            .hinted(Hint::Label)
            .into_iter()
            .chain(words)
            .chain(list.hinted(Hint::Id))
            .chain(wholes);
        all.find(|&column| list.is_distinct(column))
    }

    /// Gives each role its column. An optional role whose column is blank has none.
    fn find_roles(&mut self) -> Parsed<()> {
        self.list.follow(self.options)?;
        self.find_axes()?;
        for role in [Role::Name, Role::Group, Role::Prize] {
            self.list.find(role, self.options)?;
        }
        self.list.check_widths()?;
        let body = self.list.body;
        self.list.roles.retain(|&role, &mut column| {
            ![Role::Z, Role::Group, Role::Prize].contains(&role)
                || !body.iter().all(|row| is_blank(row.cell(column)))
        });
        Ok(())
    }

    fn places(&mut self) -> Parsed<Places> {
        if let Some(row) = self.list.body.get(MAX_STOPS) {
            return Err(ParseError::on_line(
                row.line,
                format!("there are more places than the limit of {MAX_STOPS}"),
            ));
        } else if self.options.is_for_legs() {
            return Err(self.list.error(
                "--no-leg and --one-way apply to a matrix or a list of legs, not to coordinates",
            ));
        }
        self.find_roles()?;
        let mark = self.decimal_mark()?;
        let mut points = self.points(mark)?;
        if self.switch_to_degrees(&points)? {
            points = self.points(mark)?;
        }
        check_no_total(self.list.body, &points)?;
        if self.options.column(Role::Name).is_none() && !self.list.roles.contains_key(&Role::Name) {
            self.list.roles.extend(self.name_column().map(|column| (Role::Name, column)));
        }
        self.assemble(points, mark)
    }

    fn assemble(&self, points: Vec<[f64; 3]>, mark: DecimalMark) -> Parsed<Places> {
        let list = &self.list;
        let flat = points.iter().map(|&[a, b, _]| [a, b]);
        let mut places = match list.column(Role::Lat) {
            Some(_) => Places::globe(flat),
            None if points.iter().all(|point| point[2] == points[0][2]) => Places::plane(flat),
            None => Places::space(points),
        };
        let unless_blank = |cell: Cell<'a>| Some(cell).filter(|cell| !is_blank(cell.text));
        if let Some(column) = list.column(Role::Name) {
            places = places.names(list.cells(column).map(Cell::name).collect::<Parsed<Vec<_>>>()?);
        }
        if let Some(column) = list.column(Role::Group) {
            let groups =
                list.cells(column).map(|cell| unless_blank(cell).map_or(Ok(""), Cell::name));
            places = places.groups(groups.collect::<Parsed<Vec<_>>>()?);
        }
        if let Some(column) = list.column(Role::Prize) {
            let prizes = list
                .cells(column)
                .map(|cell| unless_blank(cell).map(|it| mark.number(it, "the prize")).transpose());
            places = places.prizes(prizes.collect::<Parsed<Vec<_>>>()?);
        }
        Ok(places.listed(self.listing()))
    }

    fn listing(&self) -> Listing {
        let list = &self.list;
        let mut ignored = list.ignored();
        ignored.retain(|&column| {
            Role::GLOBE.iter().all(|&axis| self.hemisphere_column(axis) != Some(column))
        });
        let other = |&column: &usize| {
            let title = Some(list.title(column)).filter(|title| !title.is_empty());
            (
                title.map_or_else(|| list.called(column), str::to_owned),
                list.texts(column).map(str::to_owned).collect(),
            )
        };
        Listing {
            lines: list.body.iter().map(|row| row.line).collect(),
            reading: list.described(&ignored),
            other_columns: ignored.iter().map(other).collect(),
            ..Listing::default()
        }
    }
}

/// Refuses a last row that is called a total and holds one.
fn check_no_total(body: &[SheetRow], points: &[[f64; 3]]) -> Parsed<()> {
    let Some((row, last)) = body.last().zip(points.last()) else { return Ok(()) };
    let is_sum = |axis: usize| {
        let all: f64 = points.iter().map(|point| point[axis]).sum();
        (all - 2.0 * last[axis]).abs() <= 1e-3 * last[axis].abs()
    };
    let is_called = |cell: &str| ["total", "sum"].iter().any(|it| cell.to_lowercase().contains(it));
    if row.filled().any(is_called) && is_sum(0) && is_sum(1) {
        return Err(ParseError::on_line(
            row.line,
            "this row is the total of the others; remove it",
        ));
    }
    Ok(())
}
