//! Which columns of a table of points hold the coordinates, and whether those are degrees.

use super::Points;
use crate::error::ParseError;
use crate::tours::formats::table::degrees::{Likeness, hemisphere_of, is_wkt, likeness, pair};
use crate::tours::formats::table::list::are_placeholders;
use crate::tours::formats::table::numbers::{count_up, is_number};
use crate::tours::formats::table::roles::{Hint, Role, has_planar_unit, hint};
use crate::tours::formats::table::{Claim, Parsed, is_generated};

impl Points<'_> {
    pub(super) fn has_named_axes(&self) -> bool {
        self.list.has_titles(&Role::XY)
            || self.list.has_titles(&Role::GLOBE)
            || self.pair_column().is_some_and(|column| self.is_titled_as_pair(column))
    }

    fn is_titled_as_pair(&self, column: usize) -> bool {
        matches!(hint(self.list.title(column)), Some(Hint::Both(_)))
    }

    /// The column whose cells hold both coordinates.
    fn pair_column(&self) -> Option<usize> {
        // Two whole numbers may as well be a telephone number, and decimal commas cut a number in two.
        let is_clear = |cell: &str| cell.contains(['.', '(', '[', '°']);
        self.list.free().find(|&column| {
            let is_pair = |cell: &str| {
                pair(cell).is_some() && (self.is_titled_as_pair(column) || is_clear(cell))
            };
            self.list.holds(column, is_pair)
        })
    }

    fn columns_of(&self, is_like: impl Fn(&str) -> bool) -> Vec<usize> {
        self.list.free().filter(|&column| self.list.holds(column, &is_like)).collect()
    }

    /// A few columns of numbers may be places, and so may many if the first counts the rows.
    pub(super) fn claim_of_cells(&self) -> Option<Claim> {
        const MAX_WIDTH: usize = 30;
        (self.list.width <= MAX_WIDTH).then_some(())?;
        let numbers = self.columns_of(is_number);
        let has_ids =
            numbers.len() > 2 && self.list.body.len() > 2 && count_up(self.list.texts(numbers[0]));
        let has_angles = self.columns_of(|cell| hemisphere_of(cell).is_some()).len() == 2;
        let is_like = (2..=3).contains(&numbers.len())
            || has_ids
            || has_angles
            || self.pair_column().is_some();
        is_like.then_some(Claim::Cells)
    }

    pub(super) fn find_axes(&mut self) -> Parsed<()> {
        let (options, list) = (self.options, &mut self.list);
        let axes: &[Role] = match [list.has_titles(&Role::XY), list.has_titles(&Role::GLOBE)] {
            _ if options.names_any(&Role::GLOBE) => &Role::GLOBE,
            _ if options.names_any(&Role::XY) => &Role::XY,
            [true, true] => {
                let flag = |role| list.flag_for(list.hinted(Hint::Is(role))[0]);
                let [x, y, lat, lon] = [Role::X, Role::Y, Role::Lat, Role::Lon].map(flag);
                return Err(list.error(format!(
                    "there are both x, y and lat, lon; give --columns x={x},y={y} or --columns lat={lat},lon={lon}"
                )));
            }
            [true, false] => &Role::PLANE,
            [false, true] => &Role::GLOBE,
            [false, false] => return self.guess_axes(),
        };
        axes.iter().try_for_each(|&role| list.find(role, options))?;
        if let Some(role) = axes[..2].iter().find(|role| !list.roles.contains_key(role)) {
            return Err(list.error(format!("no column is {role}; name one with --columns")));
        }
        self.may_be_degrees =
            axes == Role::PLANE && !has_planar_unit(list.title(list.roles[&Role::X]));
        Ok(())
    }

    /// Without a header for each axis, the cells must leave only one choice.
    fn guess_axes(&mut self) -> Parsed<()> {
        let lettered =
            Role::GLOBE.map(|axis| self.columns_of(|cell| hemisphere_of(cell) == Some(axis)));
        let mut numbers = self.columns_of(is_number);
        let list = &self.list;
        if numbers.len() == 3 && list.body.len() > 2 && count_up(list.texts(numbers[0])) {
            numbers.remove(0);
        }
        let titles = numbers.iter().map(|&column| list.title(column));
        let is_unnamed = list.header.is_none() || are_placeholders(titles);
        let axes = match (&lettered.each_ref().map(Vec::as_slice), self.pair_column(), &numbers[..])
        {
            (&[&[lat], &[lon]], ..) => [(Role::Lat, lat), (Role::Lon, lon)],
            (_, Some(column), _) => {
                let roles = self.roles_of_pair(column);
                self.is_guessed_pair = roles.is_none();
                self.may_be_degrees = roles.is_none_or(|[first, _]| first == Role::X);
                roles.unwrap_or(Role::XY).map(|role| (role, column))
            }
            (_, _, &[x, y]) if is_unnamed => {
                self.may_be_degrees = true;
                [(Role::X, x), (Role::Y, y)]
            }
            _ => return Err(self.no_axes(&numbers)),
        };
        self.list.roles.extend(axes);
        Ok(())
    }

    /// The two coordinates in the cells of a column, if their letters or its title tell them.
    fn roles_of_pair(&self, column: usize) -> Option<[Role; 2]> {
        let first = self.list.texts(column).find_map(pair);
        match hint(self.list.title(column)) {
            _ if first.is_some_and(|[half, _]| hemisphere_of(half).is_some()) => Some(Role::GLOBE),
            Some(Hint::Both(roles)) => roles,
            _ => None,
        }
    }

    /// The error suggests the last two of the columns of `numbers`.
    fn no_axes(&self, numbers: &[usize]) -> ParseError {
        let [x, y] = [2, 1].map(|back| {
            let at = numbers.len().checked_sub(back);
            at.map_or(back.to_string(), |at| self.list.flag_for(numbers[at]))
        });
        self.list.error(format!(
            "no header has the columns x and y, or lat and lon, and {} are no square matrix; say \
             which column is what, as with --columns x={x},y={y}, or lat= and lon=, or from=, to= and length=",
            self.sheet.described()
        ))
    }

    /// Whether x and y have become a latitude and a longitude, as they do where one cell clearly
    /// holds both. Other coordinates that look like degrees are refused.
    pub(super) fn switch_to_degrees(&mut self, points: &[[f64; 3]]) -> Parsed<bool> {
        let list = &mut self.list;
        let Some((x, y)) = list.column(Role::X).zip(list.column(Role::Y)) else { return Ok(false) };
        if !self.may_be_degrees || is_generated(self.sheet) {
            return Ok(false);
        }
        let (likeness, first) = (likeness(points), list.body.first().map_or("", |row| row.cell(x)));
        // A list in JSON has the longitude first, and other text has it last.
        let is_order_clear = !first.starts_with('[')
            && points.iter().all(|point| point[usize::from(is_wkt(first))].abs() <= 90.0);
        match (likeness, self.is_guessed_pair) {
            (Likeness::Much, true) if is_order_clear => {
                list.roles.retain(|role, _| !Role::PLANE.contains(role));
                list.roles.extend(Role::GLOBE.map(|role| (role, x)));
                Ok(true)
            }
            (Likeness::Much, _) | (Likeness::Some, true) => {
                let [lat, lon] = if list.title(x).is_empty() { [x, y] } else { [y, x] };
                let [x, y, lat, lon] = [x, y, lat, lon].map(|column| list.flag_for(column));
                Err(list.error(format!(
                    "the coordinates look like degrees, between which straight lines would be wrong; if they \
                     are, give --columns lat={lat},lon={lon} or the other way round, and else --columns x={x},y={y}"
                )))
            }
            _ => Ok(false),
        }
    }
}
