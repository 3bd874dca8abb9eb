//! The assignment problem, by the Hungarian method.

const FAR: i64 = i64::MAX / 4;

/// Prices for rows and columns such that no entry costs less than its row's price plus its
/// column's. Their sum is the cost of the cheapest assignment, which must exist.
/// `None` if `give_up` says so first.
pub(crate) fn assignment_prices(
    size: usize,
    cost: impl Fn(usize, usize) -> Option<i64>,
    give_up: impl Fn() -> bool,
) -> Option<(Vec<i64>, Vec<i64>)> {
    let (mut rows, mut columns) = (vec![0; size], vec![0; size + 1]);
    // The row that each column is assigned to. The extra column is where a search begins.
    let mut owner: Vec<Option<usize>> = vec![None; size + 1];
    for new in 0..size {
        let mut slack = vec![FAR; size];
        let mut via = vec![size; size];
        let mut is_done = vec![false; size + 1];
        let mut column = size;
        owner[column] = Some(new);
        while let Some(row) = owner[column] {
            if give_up() {
                return None;
            }
            is_done[column] = true;
            let mut nearest = (FAR, true, 0);
            for next in (0..size).filter(|&next| !is_done[next]) {
                let reduced = cost(row, next).map_or(FAR, |cost| cost - rows[row] - columns[next]);
                if reduced < slack[next] {
                    (slack[next], via[next]) = (reduced, column);
                }
                nearest = nearest.min((slack[next], owner[next].is_some(), next));
            }
            for other in 0..=size {
                match owner[other].filter(|_| is_done[other]) {
                    Some(row) => {
                        rows[row] += nearest.0;
                        columns[other] -= nearest.0;
                    }
                    None => slack[other] -= nearest.0,
                }
            }
            column = nearest.2;
        }
        while column != size {
            owner[column] = owner[via[column]];
            column = via[column];
        }
    }
    columns.pop();
    Some((rows, columns))
}
