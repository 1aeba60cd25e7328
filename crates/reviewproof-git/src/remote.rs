//! What the repository remembers of a remote. The remote itself is never asked.

use gix::bstr::ByteSlice;
use reviewproof_core::Result;

use crate::Repo;
use crate::objects::unreadable;

impl Repo {
    /// The URL that `remote` is fetched from, as configured. It may hold a password: never show it.
    pub(crate) fn remote_url(&self, remote: &str) -> Option<String> {
        let config = self.gix.config_snapshot();
        let urls = config.plumbing().strings(&*format!("remote.{remote}.url"))?;
        urls.first().map(|url| url.to_str_lossy().into_owned())
    }

    /// The same after the `insteadOf` rules of the repository and the user.
    pub(crate) fn expanded_remote_url(&self, remote: &str) -> Option<String> {
        let repo = self.with_user_config().ok()?;
        let remote = repo.find_remote(remote).ok()?;
        Some(remote.url(gix::remote::Direction::Fetch)?.to_bstring().to_str_lossy().into_owned())
    }

    /// The branch that `refs/remotes/<remote>/HEAD` points at: the remote's default when last seen.
    pub(crate) fn remote_head(&self, remote: &str) -> Result<Option<String>> {
        let prefix = format!("refs/remotes/{remote}/");
        let head = format!("{prefix}HEAD");
        let target = if self.has_reftable() {
            self.ask_git("to read reftable refs", &["symbolic-ref", "--quiet", &head])?
        } else {
            let found = self.gix.try_find_reference(&*head);
            let found = found.map_err(|error| unreadable("the refs", &error))?;
            found.and_then(|head| Some(head.target().try_name()?.as_bstr().to_vec()))
        };
        Ok(target.and_then(|name| {
            Some(name.trim_ascii_end().strip_prefix(prefix.as_bytes())?.to_str_lossy().into_owned())
        }))
    }
}

#[cfg(test)]
mod tests {
    use reviewproof_testkit::Scratch;

    use crate::Repo;

    #[test]
    fn the_url_and_the_head_are_those_that_git_gives() {
        let shop = Scratch::sample();
        shop.git(&["remote", "set-url", "--add", "origin", "https://example.com/mirror.git"]);
        let repo = Repo::discover(shop.path(), Default::default()).unwrap();

        assert_eq!(repo.remote_url("origin"), Some(shop.git(&["remote", "get-url", "origin"])));
        assert_eq!(repo.remote_head("origin").unwrap().as_deref(), Some("main"));
        assert_eq!((repo.remote_url("fork"), repo.remote_head("fork").unwrap()), (None, None));
    }
}
