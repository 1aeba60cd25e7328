//! The order of the work: read, check, then write. Whatever is cut off, the next run reads what was
//! done and does the rest.

use super::conversation::{Conversation, Flow, Refusal};
use super::forges::ForgeApi;
use super::note::Author;
use super::outcome::{Publication, PublicationState};
use super::reading::Reading;
use super::writer::{Stop, Writer};
use crate::findings::render::review::Review;
use crate::findings::render::{self, annotations};
use crate::findings::{Call, Judge};
use crate::{Diagnostic, Error, codes};

/// Gives nothing if an input has faults.
pub(super) fn publish<'a, A: ForgeApi<'a>>(
    forge: &'a Conversation<'a>,
    call: Call<'_>,
) -> Flow<Option<Publication>> {
    let api = A::open(forge)?;
    let account = match forge.target.account {
        Some(account) => account.to_owned(),
        None => A::account(forge)?.map_err(unknown_account)?,
    };
    let author = Author { account, name: forge.target.name };
    let reading = Reading::of(&api, &author, call, None)?;
    let Some(checked) = call.check(&reading.discussion, Judge::None)? else { return Ok(None) };

    let mut done = Publication::new(PublicationState::Published, author.account.clone());
    let signature = &author.signature();
    let writer = Writer { forge, api, call, author: &author, signature, done: &mut done };
    let fallback = match writer.write(&reading, &checked) {
        Ok(()) => None,
        Err(Stop::Halt(halt)) => return Err(halt),
        Err(Stop::Forbidden(Refusal { message, .. })) => {
            let help = "give the token the right to write to pull requests; a fork's has none";
            call.faults.report(Diagnostic::new(codes::NO_WRITE_ACCESS, message).help(help));
            Some((annotations::commands(&checked), Review::new(&checked, call).page()?))
        }
    };

    done.check = render::result(checked, call)?;
    if let Some((annotations, page)) = fallback {
        done.state = PublicationState::ReadOnly;
        (done.check.annotations, done.check.markdown) = (Some(annotations), Some(page));
    }
    if let Some(planned) = forge.end()? {
        (done.state, done.planned) = (PublicationState::DryRun, planned);
    }
    Ok(Some(done))
}

fn unknown_account(Refusal { message, .. }: Refusal) -> Error {
    Diagnostic::new(codes::FORGE_REFUSED, format!("the token's account is unknown: {message}"))
        .input("account")
        .help("give a valid token, and `account` if that may not read its own user")
        .into()
}
