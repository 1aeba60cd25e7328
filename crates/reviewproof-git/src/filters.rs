//! Filter programs, such as those of Git LFS and git-crypt. None is ever run.

use gix::bstr::{BString, ByteSlice};
use gix::worktree::stack::state::attributes::Source;
use reviewproof_core::Result;

use crate::Repo;
use crate::objects::unreadable;

impl Repo {
    /// Those of `paths` in the work tree that Git would store through a filter, perhaps encrypted.
    pub fn filtered(&self, paths: &[&str]) -> Result<Vec<String>> {
        let (repo, filters) = self.without_filters()?;
        let index = self.gix.index_or_empty().map_err(|error| unreadable("the index", &error))?;
        let paths = Vec::from_iter(paths.iter().map(|path| BString::from(*path)));
        self.filtered_files(&paths, &filters, (&repo, &index))
            .map_err(|error| unreadable("the attributes", &error))
    }

    /// Those of `paths` that are files with one of `filters`, in the same order.
    pub(crate) fn filtered_files(
        &self,
        paths: &[BString],
        filters: &[BString],
        (repo, index): (&gix::Repository, &gix::index::State),
    ) -> gix::Result<Vec<String>> {
        if filters.is_empty() {
            return Ok(Vec::new());
        }
        let mut attributes = repo.attributes_only(index, Source::WorktreeThenIdMapping)?;
        let (mut found, mut filtered) =
            (attributes.selected_attribute_matches(["filter"]), Vec::new());
        for path in paths.iter().map(|path| path.as_bstr()) {
            if self.on_disk(path).is_none_or(|it| !it.is_file()) || self.is_behind_link(path) {
                continue;
            }
            attributes
                .at_entry(path, None)
                .map_err(gix::Error::from_error)?
                .matching_attributes(&mut found);
            let has = |filter: &BString| {
                found
                    .iter_selected()
                    .any(|it| it.assignment.state.as_bstr() == Some(filter.as_bstr()))
            };
            filtered.extend(filters.iter().any(has).then(|| path.to_string()));
        }
        Ok(filtered)
    }

    /// The repository as its user has configured it, but with nothing that runs a program or refuses a file;
    /// and the names of the filters that would have stored files.
    pub(crate) fn without_filters(&self) -> Result<(gix::Repository, Vec<BString>)> {
        let mut repo = self.with_user_config()?;
        let mut config = repo.config_snapshot_mut();
        let filters = config.sections_and_ids_by_name("filter").into_iter().flatten();
        let (mut ids, mut names) = (Vec::new(), Vec::new());
        for (filter, id) in filters {
            ids.push(id);
            if filter.value("clean").or(filter.value("process")).is_some() {
                names.extend(filter.header().subsection_name().map(ToOwned::to_owned));
            }
        }
        for id in ids {
            config.remove_section_by_id(id);
        }
        let lenient = config.set_value(&gix::config::tree::Core::SAFE_CRLF, "false");
        lenient.and(config.commit()).map_err(|error| unreadable("the configuration", &error))?;
        Ok((repo, names))
    }
}
