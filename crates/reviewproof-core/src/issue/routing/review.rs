//! Review triggers: the first one, and those that follow it.

use super::table::{Choice, Class, RoutingTable};
use super::{ReviewBot, Stage, StageEffort};
use crate::json::{Json, Node};
use crate::keyword::Keyword;
use crate::order::Order;

/// `@<bot> [<model>] review [effort:<tier>]`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Trigger {
    bot: ReviewBot,
    /// The class of the model that it names, if it names one.
    class: Option<Class>,
    effort: Option<StageEffort>,
}

impl Trigger {
    fn plain(bot: ReviewBot, is_cheap: bool) -> Self {
        Self { bot, class: is_cheap.then_some(Class::Light), effort: None }
    }

    fn is_cheap(self) -> bool {
        self.class == Some(Class::Light)
    }

    /// The trigger that `words` start with, and how many of them it takes.
    fn leading(words: &[&str], table: &RoutingTable) -> Option<(Self, usize)> {
        let bot = words.first()?.strip_prefix('@')?;
        let bot = ReviewBot::find(|word| word.eq_ignore_ascii_case(bot))?;
        let named = words.get(1).and_then(|word| match bot {
            ReviewBot::Claude => table.models.by_family(word).map(|model| model.class),
            ReviewBot::Codex => {
                word.eq_ignore_ascii_case(&table.codex_light).then_some(Class::Light)
            }
        });
        let length = 2 + usize::from(named.is_some());
        words.get(length - 1).filter(|word| word.eq_ignore_ascii_case("review"))?;
        let effort = words.get(length).and_then(|word| word.strip_prefix("effort:")?.parse().ok());
        Some((Self { bot, class: named, effort }, length + usize::from(effort.is_some())))
    }

    /// The override in a `PR review:` stamp. The standard trigger with no effort is none.
    pub(super) fn stamped(value: &str, table: &RoutingTable) -> Option<Self> {
        let words =
            value.split_whitespace().map(|word| word.trim_matches(|c| "`*(),.;".contains(c)));
        let words: Vec<_> = words.collect();
        let (trigger, _) = (0..words.len()).find_map(|at| Self::leading(&words[at..], table))?;
        (trigger != Self::plain(ReviewBot::Claude, false)).then_some(trigger)
    }

    /// The comments of `gh pr view --json comments` that are a trigger and nothing else, oldest first.
    pub(super) fn posted<'a>(json: &'a Json<'a>, table: &RoutingTable) -> Option<Vec<Self>> {
        let root = json.root()?;
        let list = if root.is_list() { root } else { root.open(|pull| pull.member("comments"))?? };
        let read = |comment: Node<'a>| {
            comment.open(|comment| {
                Some((comment.optional_value::<&str>("createdAt"), comment.value::<&str>("body")?))
            })?
        };
        let mut comments = list.list(read)?.into_whole()?;
        comments.order_by_key(|(created_at, _)| *created_at);
        let whole = |body: &str| {
            let words: Vec<_> = body.split_whitespace().take(5).collect();
            Self::leading(&words, table).filter(|(_, length)| *length == words.len())
        };
        Some(
            comments
                .into_iter()
                .filter_map(|(_, body)| whole(body))
                .map(|(trigger, _)| trigger)
                .collect(),
        )
    }

    /// The first review's trigger: the stamp, or else the band's, in the words of `bot`.
    pub(super) fn first(stamp: Option<Self>, band: &Choice, bot: Option<ReviewBot>) -> Self {
        let class =
            Some(band.model.class).filter(|class| matches!(class, Class::Light | Class::Heavy));
        let trigger = stamp.unwrap_or(Self { bot: ReviewBot::Claude, class, effort: None });
        match bot.unwrap_or(trigger.bot) {
            bot @ ReviewBot::Claude => Self { bot, ..trigger },
            bot @ ReviewBot::Codex => {
                Self { effort: trigger.effort, ..Self::plain(bot, trigger.is_cheap()) }
            }
        }
    }

    /// The next triggers, after blocking findings and after none, when `self` is the first review's.
    pub(super) fn next(self, posted: &[Self]) -> [Self; 2] {
        let cycle_one = posted.iter().find(|trigger| self.is_cheap() || !trigger.is_cheap());
        let bot = cycle_one.or(posted.first()).unwrap_or(&self).bot;
        let blocking = match cycle_one {
            Some(Self { class: Some(Class::Standard | Class::Heavy), .. }) => {
                Self::plain(bot, false)
            }
            Some(same) => *same,
            None => Self::plain(bot, self.is_cheap()),
        };
        [blocking, Self::plain(bot, true)]
    }

    /// The model that answers it, which is known only for Claude.
    pub(super) fn stage(self, band: &Choice, table: &RoutingTable) -> Option<Stage> {
        let class = self.class.unwrap_or(Class::Standard);
        let model =
            Some(&band.model).filter(|model| model.class == class).or(table.models.current(class));
        let choice = Choice { model: model?.clone(), effort: self.effort.unwrap_or(band.effort) };
        (self.bot == ReviewBot::Claude).then(|| choice.stage())
    }

    pub(super) fn write(self, table: &RoutingTable) -> String {
        let model = self.class.and_then(|class| match self.bot {
            ReviewBot::Claude => table.models.current(class).map(|model| model.word()),
            ReviewBot::Codex => Some(table.codex_light.clone()),
        });
        let effort = self.effort.map(|effort| format!("effort:{effort}"));
        let words = [Some(format!("@{}", self.bot)), model, Some("review".to_owned()), effort];
        words.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}
