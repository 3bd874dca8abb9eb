//! Which runs belong together: those of one method, one version of it and one set of limits.

use std::collections::{HashMap, HashSet};

use crate::lab::{Results, RunRecord};
use crate::text::counted;

/// The names of the series in the spec's order, and the series of each row.
pub(super) fn name(results: &Results) -> (Vec<String>, Vec<usize>) {
    let settings: [fn(&RunRecord) -> String; 4] = [
        |run| counted(run.limits.threads, "thread"),
        |run| format!("{} s", run.limits.seconds),
        |run| run.limits.memory_mib.map_or("any memory".into(), |mib| format!("{mib} MiB")),
        |run| run.variant().unwrap_or(run.method.clone()),
    ];
    let (mut first, mut varying) = (HashMap::new(), HashSet::new());
    for run @ RunRecord { info, method, folder, .. } in &results.rows {
        let other = *first.entry((&info.hash, &info.name, method, folder)).or_insert(run);
        let differs = |&which: &usize| settings[which](run) != settings[which](other);
        varying.extend((0..settings.len()).filter(differs).map(|which| (method, which)));
    }
    let name = |row: &RunRecord| {
        let shown = (0..settings.len()).filter(|&which| varying.contains(&(&row.method, which)));
        let folder = Some(row.folder.clone()).filter(|folder| !folder.is_empty());
        let shown: Vec<_> = folder.into_iter().chain(shown.map(|it| settings[it](row))).collect();
        let list = shown.join(", ");
        if list.is_empty() { row.method.clone() } else { format!("{} ({list})", row.method) }
    };
    let planned: Vec<_> = results.manifests.iter().flat_map(|it| &it.methods).collect();
    let mut rows: Vec<_> = results.rows.iter().enumerate().collect();
    rows.sort_by_cached_key(|(_, row)| {
        (planned.iter().position(|&method| *method == row.method), row.limits.threads)
    });
    let (mut series, mut places, mut of_row) = (Vec::new(), HashMap::new(), vec![0; rows.len()]);
    for (number, row) in rows {
        of_row[number] = *places.entry(name(row)).or_insert_with_key(|name| {
            series.push(name.clone());
            series.len() - 1
        });
    }
    (series, of_row)
}
