//! `alcove link`, `alcove people` and `alcove sessions`.

use alcove_protocol::{Result, messages::GrantRole};
use alcove_tools::{
    get_unix_time_ms,
    store::{Account, Person, SignInSession},
};
use clap::{Args, Subcommand};

use super::{CliContext, io::print_line};
use crate::admin::{
    AdminClient,
    accounts::{
        CreateOperatorLink, EndAllSessions, EndSession, InvitePerson, ListPeople, ListSessions, RemovePerson,
        SetModelPermission, get_short_id,
    },
    homes::CreateGrant,
};

const DAY_MS: u64 = 24 * 60 * 60 * 1000;
const LINK_GRANT_NAME: &str = "From the command line";

#[derive(Args)]
pub struct LinkArgs {
    /// A link that may edit, and not only look
    #[arg(long, group = "kind")]
    edit: bool,
    /// A token for the agent of this name
    #[arg(long, group = "kind", value_name = "NAME")]
    agent: Option<String>,
    /// A link that signs one browser in as the operator, who sees every home. It works once, within 15 minutes
    #[arg(long, group = "kind")]
    operator: bool,
}

impl LinkArgs {
    pub async fn run(self, context: &CliContext) -> Result<()> {
        let (client, home) = (AdminClient::connect(&context.config).await?, context.home.clone());
        if self.operator {
            return print_link(&client.browser_origin, &client.send_request(CreateOperatorLink).await?);
        }
        if let Some(name) = self.agent {
            return print_line(client.send_request(CreateGrant { home, role: GrantRole::Agent, name }).await?);
        }
        let role = if self.edit { GrantRole::Edit } else { GrantRole::View };
        let token = client.send_request(CreateGrant { home, role, name: LINK_GRANT_NAME.into() }).await?;
        print_link(&client.shared_origin, &token)
    }
}

fn print_link(origin: &str, token: &str) -> Result<()> {
    print_line(format!("{origin}/s/{token}"))
}

#[derive(Subcommand)]
pub enum PeopleCommand {
    /// Print a link that signs a person in, once and within 7 days. Repeat it for each of their devices
    Invite {
        name: String,
        /// Let them use the model as well
        #[arg(long)]
        allow_model: bool,
    },
    /// List the invited people
    List,
    /// Let a person use the model, at the operator's expense
    AllowModel { name: String },
    /// Stop a person from using the model
    DenyModel { name: String },
    /// End a person's sessions, and revoke the links to their homes. The operator can still open those homes
    Remove { name: String },
}

impl PeopleCommand {
    pub async fn run(self, context: &CliContext) -> Result<()> {
        let client = AdminClient::connect(&context.config).await?;
        match self {
            Self::Invite { name, allow_model } => {
                print_link(&client.shared_origin, &client.send_request(InvitePerson { name, allow_model }).await?)
            }
            Self::List => client.send_request(ListPeople).await?.iter().map(format_person).try_for_each(print_line),
            Self::AllowModel { name } => {
                client.send_request(SetModelPermission { name, is_allowed: true }).await?;
                print_line("They may use the model.")
            }
            Self::DenyModel { name } => {
                client.send_request(SetModelPermission { name, is_allowed: false }).await?;
                print_line("They may no longer use the model, unless the server runs with --model-for-everyone.")
            }
            Self::Remove { name } => {
                client.send_request(RemovePerson { name }).await?;
                print_line("Removed. Their homes are kept.")
            }
        }
    }
}

fn format_person(person: &Person) -> String {
    format!("{}{}", person.name, if person.may_use_model { "\tmay use the model" } else { "" })
}

#[derive(Subcommand)]
pub enum SessionsCommand {
    /// List the signed-in browsers
    List,
    /// Sign a browser out, and close its tabs
    End {
        /// The session's id, from `alcove sessions list`
        #[arg(required_unless_present = "all", conflicts_with = "all")]
        id: Option<String>,
        /// End every session, and cancel the sign-in links that have not been used
        #[arg(long)]
        all: bool,
    },
}

impl SessionsCommand {
    pub async fn run(self, context: &CliContext) -> Result<()> {
        match self {
            Self::List => context.send_request(ListSessions).await?.iter().map(format_session).try_for_each(print_line),
            Self::End { id: Some(short_id), .. } => {
                context.send_request(EndSession { short_id }).await?;
                print_line("Sessions ended: 1")
            }
            Self::End { id: None, .. } => {
                print_line(format!("Sessions ended: {}", context.send_request(EndAllSessions).await?))
            }
        }
    }
}

fn format_session(session: &SignInSession) -> String {
    let name = match &session.account {
        Account::Operator => "operator",
        Account::Invited(person) => &person.name,
    };
    let age = match get_unix_time_ms().saturating_sub(session.created) / DAY_MS {
        0 => "in the last day".into(),
        1 => "1 day ago".into(),
        days => format!("{days} days ago"),
    };
    format!("{}\t{name}\tsigned in {age}\t{}", get_short_id(session), session.user_agent)
}
