//! The order of the work: read, check, then write. Whatever is cut off, the next run reads what was
//! done and does the rest.

use super::conversation::{Conversation, Flow, Halt, Refusal};
use super::forges::{self, ForgeApi};
use super::note::Author;
use super::outcome::{Posting, Publication, PublicationState};
use super::reading::Reading;
use super::request::HttpRequest;
use super::target::{PullRequest, Target};
use super::verdict::{last_reviewed, withdraw_unrenewed};
use super::writer::{Stop, Writer, require_head};
use crate::exchange::{self, Exchange, Reply};
use crate::findings::asking::Asking;
use crate::findings::remember::posted::Discussion;
use crate::findings::render::review::Review;
use crate::findings::render::{self, annotations};
use crate::findings::{Call, CheckQuestion};
use crate::git::CommitId;
use crate::{Diagnostic, Error, Result, codes};

/// Why publishing goes no further.
pub(crate) enum Pause {
    Requests(Vec<HttpRequest>),
    Questions(Vec<CheckQuestion>),
    Fail(Error),
}

impl From<Error> for Pause {
    fn from(error: Error) -> Self {
        Self::Fail(error)
    }
}

impl From<Halt> for Pause {
    fn from(halt: Halt) -> Self {
        halt.questions().map_or_else(Self::Fail, Self::Requests)
    }
}

impl From<exchange::Halt<CheckQuestion>> for Pause {
    fn from(halt: exchange::Halt<CheckQuestion>) -> Self {
        halt.questions().map_or_else(Self::Fail, Self::Questions)
    }
}

/// What a reviewer needs to know of a pull request.
#[derive(Default)]
pub(crate) struct Survey {
    pub(crate) discussion: Discussion,
    /// The commit that it merges into.
    pub(crate) base: Option<CommitId>,
    pub(crate) title: Option<String>,
    pub(crate) description: String,
    /// The last [`Stamp::reviewed`] of this reviewer.
    pub(crate) reviewed: Option<String>,
}

/// What a whole review has the summary keep for the next.
#[derive(Default)]
pub(crate) struct Stamp {
    /// How far it has got, which is kept only if the review has no gap.
    pub(crate) reviewed: Option<String>,
    /// This commit has been reviewed, so the model was not asked again, and its words stay.
    pub(crate) is_repeat: bool,
}

pub(crate) struct Publisher<'a>(Conversation<'a>);

impl<'a> Publisher<'a> {
    pub(crate) fn new(pull: &'a PullRequest, exchange: &'a Exchange<'a, Reply>) -> Result<Self> {
        Ok(Self(Conversation::new(Target::new(pull)?, exchange, pull.dry_run)))
    }

    /// The commit that the pull request merges into.
    pub(crate) fn base(&self) -> Flow<String> {
        let fault =
            Diagnostic::new(codes::MISSING_ARGUMENT, "the forge names no base").input("base");
        let base = forges::open(&self.0)?.about().base.as_ref().map(CommitId::to_string);
        Ok(base.ok_or_else(|| {
            Error::from(fault.help("give the branch that the head will merge into"))
        })?)
    }

    /// Fails if the pull request is not at the head of `call`, which no model should then be paid to review.
    pub(crate) fn survey(&self, call: Call<'_>) -> Flow<Survey> {
        let api = forges::open(&self.0)?;
        let about = api.about();
        call.change
            .head()
            .or(call.given.head.as_ref())
            .map_or(Ok(()), |head| require_head(head, &about.head))?;
        let author = self.author(&*api)?;
        let reading = Reading::of(&*api, &author, call, None)?;
        Ok(Survey {
            reviewed: last_reviewed(&reading, &author),
            discussion: reading.discussion,
            base: about.base.clone(),
            title: about.title.clone(),
            description: about.description.clone().unwrap_or_default(),
        })
    }

    /// Gives nothing if an input has faults.
    pub(crate) fn publish(
        &self,
        call: Call<'_>,
        asking: &Asking,
        stamp: &Stamp,
    ) -> Result<Option<Publication>, Pause> {
        let forge = &self.0;
        forge.read_again();
        let api = &*forges::open(forge)?;
        let author = &self.author(api)?;
        let reading = Reading::of(api, author, call, None)?;
        let opinion = asking.consult(call, &reading.discussion, forge.exchange)?;
        let judge = opinion.judge();
        let Some(checked) = call.check(&reading.discussion, judge)? else {
            if call.change.head().or(call.given.head.as_ref()) == Some(&api.about().head) {
                let withdrawal = withdraw_unrenewed(api, &reading, author);
                if let Err(Halt::Ask(_)) = withdrawal {
                    call.faults.postpone();
                }
                withdrawal?;
            }
            return Ok(None);
        };

        let mut posting = Posting::new(PublicationState::Published, author.account.clone());
        let signature = &author.signature();
        let writer =
            Writer { forge, api, call, author, signature, judge, stamp, done: &mut posting };
        let fallback = match writer.write(&reading, &checked) {
            Ok(()) => None,
            Err(Stop::Halt(halt)) => return Err(halt.into()),
            Err(Stop::Forbidden(Refusal { message, .. })) => {
                let help = "give the token the right to write to pull requests; a fork's has none";
                call.faults.report(Diagnostic::new(codes::NO_WRITE_ACCESS, message).help(help));
                Some((annotations::commands(&checked), Review::new(&checked, call).page()?))
            }
        };

        let mut check = render::result(checked, call)?;
        if let Some((annotations, page)) = fallback {
            posting.state = PublicationState::ReadOnly;
            (check.annotations, check.markdown) = (Some(annotations), Some(page));
        }
        if let Some(planned) = forge.end()? {
            (posting.state, posting.planned) = (PublicationState::DryRun, planned);
        }
        Ok(Some(Publication { posting, check }))
    }

    fn author(&self, api: &dyn ForgeApi<'a>) -> Flow<Author<'a>> {
        let Target { account, name, .. } = self.0.target;
        let account = match account {
            Some(account) => account.to_owned(),
            None => api.account()?.map_err(unknown_account)?,
        };
        Ok(Author { account, name })
    }
}

fn unknown_account(Refusal { message, .. }: Refusal) -> Error {
    Diagnostic::new(codes::FORGE_REFUSED, format!("the token's account is unknown: {message}"))
        .input("account")
        .help("give a valid token, and `account` if that may not read its own user")
        .into()
}
