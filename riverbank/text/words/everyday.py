"""What people type, and after each ">" what a document is likely to say in its place.

These are too loose to prove anything, so they only search and rank. Hyphens join a phrase, less its `UNSAID` words.
"""

from riverbank.text.words.grammar import word_set

UNSAID = word_set("a an the of as my our your s")
EVERYDAY = """
sign-off ok okay greenlight go-ahead > approve approval authorize
approve authorize authorization > permission consent signoff
get-rid throw-away throw-out toss trash > delete remove dispose discard
wipe erase nuke purge > delete remove destroy
buy shop > purchase procurement order expense
purchase procure > buy order
fix mend sort-out > resolve repair remediate troubleshoot
remediate rectify > fix resolve correct
tell let-know heads-up > notify inform report notice
notify inform > tell contact message
ask ask-for put-in > request apply submit
hand-in turn-in send-in > submit return
give-back hand-back send-back bring-back > return
give hand-out > provide grant issue
show see look-at > view display list
find look-up look-for > search locate query
find-out figure-out > determine identify investigate
look-into dig-into > investigate review diagnose
check double-check make-sure > verify confirm validate review
verify validate > check confirm test
start begin kick-off > launch initiate commence
commence initiate > start begin
stop halt > terminate cancel disable end
terminate cease > end stop cancel
change tweak alter > modify edit update configure
modify amend > change edit update
set-up setup > configure install create
turn-on switch-on > enable activate
turn-off switch-off shut-off > disable deactivate
sign-up signup join > register enroll subscribe
enroll register > signup join
opt-out drop-out back-out > withdraw decline waive unsubscribe
call-off scrap > cancel cancellation
put-off push-back postpone > delay defer reschedule
turn-down say-no refuse > decline reject deny
fill-in fill-out > complete submit form
write-down jot > document record note
keep hang-on hold-on > retain retention store
retain preserve > keep save store
pick choose > select option elect
pick-up > collect retrieve
drop-off > deliver return
hand-over hand-off take-over > handover handoff transfer transition
swap switch trade > replace exchange change
borrow lend > loan temporary
help assist > support assistance
reach reach-out get-hold talk-to > contact email message
deal-with take-care > handle manage resolve
follow stick-to obey > comply compliance adhere
comply adhere > follow
skip get-around > bypass exception exempt override
undo go-back > revert rollback restore
get-back bring-up > restore recover
try-again redo > retry rerun repeat
try try-out > trial test evaluate
cut cut-down lower shrink > reduce decrease
bump boost go-up > increase raise upgrade
speed-up hurry rush > expedite accelerate optimize urgent
run-out use-up > exhaust exceed expire limit
go-over > exceed limit overage
carry-over roll-over leftover > carryover rollover unused accrue
build-up rack-up earn > accrue accrual accumulate
lose misplace > lost missing loss
steal stole swipe robbed > stolen theft
break broke crack smash spill > damage repair replacement
hook-up plug-in link > connect integrate integration
combine put-together > merge consolidate
split break-up > divide separate partition
copy clone > duplicate replicate
move shift > transfer migrate relocate
hide blur > mask redact private
pause freeze on-hold > suspend suspension
keep-track keep-tabs watch > monitor track
decide final-say > decision approve owner
disagree argue challenge > dispute appeal conflict
promise > commitment guarantee
need have-to > require mandatory
allowed let > permit permission eligible acceptable
banned forbidden off-limits not-allowed > prohibit restrict unauthorized
prohibit disallow > ban forbid never
qualify entitled > eligible eligibility entitlement
compulsory obligatory > mandatory require
optional > voluntary discretionary
rule > policy guideline standard
how-to walkthrough > guide procedure instruction tutorial
free no-charge > complimentary cost paid
cheap cheapest affordable > economical lowest cost budget
expensive pricey fancy > cost premium luxury excessive
big huge giant > large size
tiny little > small minor
fast quick speedy > performance speed rapid
slow sluggish laggy lag > latency performance delay degraded
urgent asap right-away > immediately emergency priority critical
important serious > critical severity major priority
wrong bad > incorrect invalid error
mistake mess-up screw-up goof > error incorrect accidental
old outdated obsolete > legacy deprecated stale
newest > latest current recent
safe > secure safety security
dangerous risky unsafe > hazard risk safety
secret hush-hush > confidential sensitive private
extra spare > additional supplemental
same > identical equal duplicate
different differ versus vs > difference comparison compare
fair unfair > equal equitable bias
empty blank > null missing
automatic by-itself > automate automatically
by-hand > manual manually
short-term temp > temporary interim
forever for-good > permanent indefinitely
how-long > duration period day week
how-often > frequency cadence interval schedule
how-much > amount cost rate limit
how-many > number count limit
how-soon how-quickly > within deadline timeline
deadline cutoff cut-off > due date within
max most cap ceiling > maximum limit
min least fewest > minimum
limit quota > maximum cap threshold
yearly per-year every-year > annual annually
annual annually > year yearly
per-month every-month > monthly
per-week every-week > weekly
per-day every-day > daily diem
fortnight fortnightly > biweekly week
q1 q2 q3 q4 three-months > quarter quarterly
twice-yearly six-months half-year > semiannual biannual
ahead beforehand up-front > advance prior notice
late behind > overdue delay tardiness
saturday sunday > weekend
night evening after-hours > overnight hour shift
lapse run-until > expire expiration valid
backdate > retroactive
pro-rata partial part-way > prorate proportional
roughly ballpark > approximately estimate
percent > percentage rate
money cash dollar buck quid > payment fund amount cost
fy tax-year > fiscal financial year
eod cob > end day business
timezone utc gmt pst est > time zone
boss supervisor line-manager > manager lead
manager > supervisor lead
coworker co-worker colleague teammate > employee peer team member
staff worker personnel > employee team member
employee > staff member
newbie newcomer new-hire new-starter joiner > onboarding employee orientation
freelancer consultant contingent 1099 > contractor independent
intern apprentice trainee > internship student apprenticeship
exec c-suite higher-up vp > executive leadership senior
ceo founder president > executive chief leadership
cfo accountant bookkeeper > finance accounting
cto > engineering technology executive
ciso infosec secops > security
hr human-resources > people personnel operations
helpdesk help-desk tech-support service-desk > support ticket
lawyer attorney solicitor > legal counsel
dev coder programmer swe > developer engineer
sysadmin superuser root > administrator admin privileged
pm > product project manager
dri in-charge point-person > owner responsible accountable
customer > client user account
client buyer > customer
vendor supplier > provider procurement contractor
company employer firm > organization business
dept division squad > department team group
org-chart hierarchy > structure reporting organization
mentor buddy > mentorship coach onboarding
hire recruit > recruitment candidate talent hiring
applicant interviewee job-seeker > candidate application
opening vacancy job-ad > position role posting requisition
job > role position employment
cv resume > application candidate
refer recommend-someone > referral bonus
background-check vetting dbs criminal > screening background verification
job-offer > offer letter contract
first-day first-week induction > onboarding orientation start
trial-period probation > probationary introductory period
visa h1b green-card work-permit > immigration sponsorship authorization
move-house moving relocate > relocation address
switch-teams change-teams > transfer internal mobility
rehire boomerang > reemployment former employee
part-time full-time fte > employment hour status
pay wage paycheck earnings > salary compensation payroll
salary comp remuneration > compensation pay
payday get-paid > payroll pay schedule
payslip paystub pay-stub > payroll statement
raise pay-rise pay-bump > increase salary merit compensation
pay-band pay-range pay-scale > salary range level compensation
bonus commission ote > incentive variable compensation
signing-bonus sign-on > bonus incentive
stock share rsu espp > equity option grant vest
equity > stock option share
cliff > vest schedule
strike-price > exercise option
overtime ot extra-hours > hour exempt compensation
toil lieu comp-time > compensatory overtime
timesheet clock-in clock-out punch > time hour record attendance
direct-deposit bank-details > payroll bank account
w2 w4 p45 p60 paye > tax payroll form withholding
taken-out docked withheld > deduction withholding
401k pension superannuation roth > retirement contribution match
retirement retire > pension 401k
cost-living cola inflation > adjustment compensation location
perk freebie > benefit discount allowance
stipend > allowance budget reimbursement
allowance > stipend budget limit
time-off day-off days-off > leave vacation pto
vacation annual-leave > pto leave holiday
pto > vacation leave paid
holiday > vacation leave pto
bank-holiday christmas thanksgiving easter xmas > holiday public observed
ooo away out-office > absence leave unavailable
sick ill unwell flu fever > illness sickness medical leave
call-in no-show > absence attendance
sick-note doctors-note fit-note > medical certificate documentation
maternity paternity > parental leave birth
baby newborn > parental birth child maternity paternity
pregnant expecting > pregnancy maternity parental
adopt foster > adoption parental placement
miscarriage stillbirth > pregnancy loss bereavement
breastfeed pumping nursing > lactation mother
funeral die died death passed-away > bereavement compassionate
bereavement grief > compassionate death funeral
jury juror summons court > duty civic leave
army navy reservist national-guard > military service leave
vote election polling > voting civic
career-break gap-year long-break > sabbatical unpaid leave
fmla > family medical leave
loa > leave absence
cash-out sell-back > payout unused
volunteer charity donate > volunteering donation nonprofit community
ramadan eid diwali passover prayer > religious holiday accommodation
snow storm hurricane flood > weather inclement closure emergency
doctor gp physician hospital clinic > medical health provider
dentist teeth tooth braces > dental orthodontia
glasses contacts eye optician > vision eyewear
medicine meds pill pharmacy > prescription medication drug
therapy therapist shrink counselling > mental counseling health eap
stress burnout anxiety depressed overwhelmed > mental wellbeing wellness health
eap > employee assistance counseling
gym yoga workout peloton exercise > fitness wellness
healthcare health-plan > medical insurance coverage
aetna cigna kaiser bupa ppo hmo > medical insurance plan
copay excess out-pocket > deductible coinsurance cost
hsa fsa > savings spending account health
cobra > continuation coverage
surgery operation cancer > medical disability illness
hurt injured accident > injury safety incident
disabled wheelchair adhd autism dyslexia > disability accommodation accessibility adjustment
std ltd > disability insurance
ivf egg-freezing surrogacy > fertility reproductive
covid coronavirus > pandemic illness quarantine
jab shot vaccine > vaccination immunization
physio chiropractor massage > therapy wellness medical
dad mum mom father mother > parent family relative
grandma grandpa grandmother grandfather > grandparent family relative
brother sister > sibling family relative
aunt uncle cousin niece nephew in-law > relative family extended
wife husband > spouse partner dependent
girlfriend boyfriend fiance fiancee > partner relationship domestic
kid son daughter toddler > child dependent family
daycare nanny babysitter nursery > childcare dependent care
look-after carer elderly > caregiver care dependent
wedding marry married divorce > marriage qualifying event spouse
next-kin > emergency contact beneficiary
dog cat puppy > pet animal
bully picked-on yell rude > harassment conduct respect
creepy grope flirt > harassment sexual unwelcome
racist sexist ageist homophobic > discrimination harassment bias
dei deib > diversity inclusion equity
gay lesbian trans lgbt lgbtq > orientation gender identity inclusion
erg > employee resource group
dating romance hookup > relationship romantic conflict
complain speak-up > complaint grievance concern report
snitch whistleblow tip-off > whistleblower report anonymous hotline
payback revenge get-even > retaliation
side-gig side-hustle side-project moonlight second-job > outside employment conflict interest
bribe kickback backhander > bribery corruption gift
present hamper voucher > gift hospitality
booze beer wine drink drunk > alcohol beverage
weed marijuana cannabis > drug substance
vape cigarette > smoking tobacco
gun knife firearm > weapon violence
fight punch-up threaten > violence threat conflict
wear clothes jeans shorts outfit > dress attire
swear curse > profanity language offensive
lie cheat fake > fraud dishonesty falsify misconduct
behave behavior manners > conduct etiquette
in-trouble punish write-up written-up > disciplinary warning violation
break-rules > violation noncompliance disciplinary
appraisal evaluation > performance review assessment
pip underperform struggling > performance improvement underperformance
promo move-up level-up > promotion advancement career
career-path ladder seniority > level progression framework
okr kpi target > goal objective metric
goal > objective target okr
kudos shout-out praise thank > recognition award appreciation
criticism > feedback
course class udemy coursera bootcamp > training learning development education
college university degree mba > tuition education
cert exam > certification training
upskill study > learning development training
tenure anniversary > service year milestone
quit resign step-down > resignation notice voluntary departure
fire fired sack let-go > termination dismissal involuntary
layoff laid-off redundant downsize rif > redundancy severance termination reduction
last-day leaver leaving > offboarding departure termination exit
two-weeks > notice period
exit-package golden-handshake > severance separation
last-paycheck > final pay
reference proof-employment > verification employment letter
noncompete non-compete poach > competition solicitation restrictive
ex-employee alumni > former
trip > travel
fly plane airline > flight airfare air travel
business-class first-class legroom coach > economy cabin upgrade class
hotel airbnb motel marriott hilton > lodging accommodation
lodging accommodation > hotel room
uber lyft cab > taxi rideshare transportation
train subway metro tube bus amtrak > rail transit transportation
hertz avis hire-car > rental car vehicle
drive own-car > mileage vehicle personal
gas petrol diesel > fuel mileage
mile km kilometer > mileage distance
garage car-park > parking
speeding parking-ticket > fine violation traffic
suitcase luggage bag > baggage
food lunch dinner breakfast eat restaurant > meal diem
doordash grubhub deliveroo takeout takeaway > meal delivery
per-diem subsistence > daily allowance meal
coffee snack tea > refreshment beverage kitchen
tip > gratuity
abroad overseas another-country > international foreign
air-miles frequent-flyer > loyalty reward point
precheck global-entry lounge > airport travel membership
navan tripactions egencia > travel booking
book > reserve reservation
bleisure extend-trip plus-one > personal travel companion guest
dry-cleaning > laundry incidental
minibar movie spa > personal entertainment incidental
pay-back paid-back claim-back money-back > reimburse reimbursement refund
claim expense > reimburse reimbursement
reimburse reimbursement > expense claim repay
expensify concur > expense report reimbursement
amex visa-card mastercard brex company-card > corporate credit card
proof-purchase > receipt invoice
spend > expense cost budget
euro pound forex fx > currency exchange conversion
wine-dine take-out > entertainment meal client
offsite retreat get-together > event gathering summit
party happy-hour outing > social event celebration
expo trade-show meetup convention > conference event
macbook thinkpad dell chromebook notebook > laptop computer device
computer pc machine > laptop device workstation
iphone android cell cellphone smartphone > phone mobile device
ipad kindle > tablet device
screen display > monitor
keyboard mouse webcam dock charger cable > peripheral accessory equipment
headphone airpods earbuds mic > headset audio equipment
gear kit > equipment hardware
chair desk standing-desk > furniture ergonomic equipment
usb thumb-drive flash-drive > removable media storage
byod own-phone own-laptop > personal device
new-laptop > refresh replacement
pen paper stationery toner > supplies office
swag merch hoodie t-shirt > merchandise apparel
fedex ups dhl courier postage > shipping delivery mail
hq headquarters building premises > office facility site
keycard fob pass > badge access
guest > visitor
hot-desk hotdesk seat > desk workspace booking
wework cowork > coworking workspace
restroom toilet loo bathroom > facility washroom
fire-drill fire-alarm > evacuation emergency
bike bicycle cycle > commute cycling
commute > transit commuter transportation
wfh telework telecommute from-home > remote home hybrid
remote > home distributed telework
rto in-person on-site > office hybrid onsite
nomad workation > remote abroad location
flextime flexitime flex > flexible hour schedule
broadband wifi wi-fi > internet network wireless
electricity heating > utility
one-one 1on1 catch-up check-in > meeting manager
all-hands town-hall > company meeting
standup stand-up huddle sync > meeting daily
retro > retrospective
zoom webex hangout facetime > video call meeting
slack discord > chat message channel
dm ping > message contact
gmail outlook inbox e-mail > email mail
gcal calendly invite > calendar schedule invitation
minutes recap > note summary
deck powerpoint keynote > slide presentation
excel sheet > spreadsheet
wiki confluence notion > documentation handbook knowledge
doc paperwork > document documentation form
dropbox gdrive onedrive sharepoint > storage file drive
async > asynchronous
reply answer get-reply > respond response
twitter tweet linkedin facebook instagram tiktok > social media post
journalist reporter newspaper > press media
speech talk podcast > speaking presentation public
poll questionnaire > survey feedback
logo font > brand trademark style
nda non-disclosure > confidentiality confidential agreement
contract > agreement term
msa sow > agreement contract statement
tos eula fine-print > term license agreement
sue lawsuit > litigation legal dispute
police cops fbi subpoena warrant > enforcement government legal
law illegal > legal regulation compliance
ip invention patent copyright > intellectual property ownership
docusign e-sign > signature sign
oss foss gpl mit > open source license
liable blame at-fault > liability responsible
gdpr ccpa > privacy protection personal data
pii ssn personal-info > personal data sensitive
hipaa phi > health privacy protected
dpa subprocessor > processing processor agreement
dsar forgotten > erasure subject request deletion
soc2 soc iso27001 iso fedramp > compliance audit certification
pci > cardholder payment compliance
insider blackout > trading securities window
embargo ofac > sanction export
spy snoop surveil > monitor surveillance privacy
cctv > camera surveillance
opt-in > consent
shred > destroy disposal
anonymize de-identify scrub > redact mask pseudonymize
password passcode passphrase pin > credential authentication password
1password lastpass bitwarden > password manager vault
2fa mfa two-factor otp totp > authentication factor verification
yubikey fido passkey > hardware key authentication
sso okta saml oidc > identity authentication single
log-in login sign-in signin logon > authentication access account
log-out logout sign-out > session signout
locked-out forgot > reset recovery lockout
rbac rights privilege > permission role access
kick-out cut-access > revoke remove deprovision
hack hacked hacker pwned > compromise breach incident attacker
leak exposed > breach disclosure exposure
scam spoof fishy dodgy > phishing suspicious fraud
junk > spam
virus ransomware trojan spyware > malware antivirus
cve exploit vuln zero-day > vulnerability patch security
pentest pen-test red-team > penetration testing
bounty > vulnerability disclosure reward
filevault bitlocker scramble > encryption encrypt disk
mdm jamf intune kandji > device management endpoint
api-key > token credential secret
walk-away screensaver > lock unattended screen
tailgate piggyback > physical access badge
whitelist > allowlist allow
blacklist > blocklist denylist block
chatgpt copilot claude llm genai > ai generative artificial
torrent pirate > unlicensed copyright unauthorized
price how-expensive > cost pricing fee
cost fee charge > price pricing billing
bill > invoice billing charge
invoice > bill payment
coupon promo-code price-break > discount promotion
refund chargeback > credit dispute return
unpaid past-due owe arrears > overdue outstanding balance
bounced declined > failed payment
stripe paypal venmo > payment processor
wire ach sepa bacs iban > bank transfer payment
cheque > check payment
po > purchase order
ap > accounts payable
ar > accounts receivable
vat gst > tax
net-30 net30 > payment term
tier package > plan subscription edition
seats > license user subscription
auto-renew extend > renewal renew extension
unsubscribe close-account > cancel cancellation subscription
churn > cancellation retention attrition
freemium test-drive poc > trial free evaluation pilot
pay-go metered > usage consumption billing
deal > opportunity contract sale
prospect > lead opportunity customer
quote rfp bid tender > proposal pricing quotation
salesforce hubspot sfdc > crm sales
arr mrr > recurring revenue
ae sdr bdr rep salesperson > sales representative account
csm tam > customer success account manager
reseller distributor affiliate > partner channel
upsell cross-sell > expansion upgrade
rival > competitor competitive
ad advert > advertising marketing campaign
zendesk intercom freshdesk > support ticket
ticket case > issue request
sla slo > service level availability response
angry upset unhappy > complaint escalation dissatisfied
nps csat > satisfaction survey score
wishlist suggestion idea > feature request feedback
bug glitch > defect issue error
problem trouble > issue error troubleshoot
not-working busted > fail error troubleshoot
hang stuck frozen > unresponsive timeout blocked
crash blow-up > failure exception error
ship roll-out go-live push-live > deploy release launch
deploy > release rollout deployment
roll-back back-off > rollback revert
hotfix quick-fix > patch emergency
prod live > production
preprod uat sandbox > staging test environment
repo codebase > repository source code
github gitlab bitbucket > git repository
pr mr > pull merge request review
lgtm > approve review
trunk master > main branch
ci cd cicd jenkins circleci > pipeline build continuous
qa e2e > test quality
flaky > intermittent unstable test
linter prettier eslint > lint format style
lib npm pip gem > package dependency library
jira trello asana > issue ticket tracker
sprint scrum > iteration agile milestone
rfc adr spec > proposal design specification
tech-debt clean-up > refactor maintenance cleanup
feature-flag toggle launchdarkly > flag feature rollout
changelog whats-new > release note change
sunset eol phase-out > deprecate deprecation retire
beta alpha early-access > preview experimental
config settings preference > configuration option setting
env env-var > environment variable
param arg flag > parameter argument option
cli terminal shell bash > command line
ui gui frontend > interface dashboard console
app program > application software
plugin add-on addon > extension integration
vscode intellij vim ide > editor
chrome firefox safari > browser
mac osx > macos apple
ubuntu debian centos rhel > linux
js ts > javascript typescript
hotkey keybinding > shortcut keyboard
dark-mode skin > theme appearance
folder > directory
directory dir > folder path
a11y screen-reader > accessibility
i18n l10n translate > localization language translation
rest graphql > api endpoint
callback hook > webhook event
throttle 429 too-many > rate limit quota
401 403 denied > unauthorized forbidden permission
500 502 503 504 5xx > server error unavailable
cron recurring > schedule job periodic
bulk mass > batch multiple
prereq > prerequisite requirement
works-with > compatible support integration
aws amazon gcp azure > cloud provider infrastructure
vm ec2 box droplet > instance server host
k8s kube eks gke > kubernetes cluster
docker > container image
lambda > serverless function
s3 blob gcs > bucket object storage
terraform ansible pulumi iac > infrastructure provisioning configuration
spin-up > provision create launch
tear-down shut-down > decommission destroy shutdown terminate
reboot bounce > restart
kill > terminate stop
on-prem self-host > premises hosted managed
autoscale scale-up scale-out > scaling capacity replica
ram oom > memory
cpu core > processor compute
disk-full space ssd > disk storage capacity
datacenter az > region zone location
ha redundancy > availability failover replica
vpn tailscale wireguard > network remote tunnel
ssl tls https > certificate encryption
cname hostname > dns domain
url web-address > link address
lb nginx haproxy > load balancer proxy
cdn cloudflare cloudfront > cache edge
vpc cidr subnet > network range
ssh bastion jumpbox > remote access host
ddos dos > denial attack traffic
cant-connect unreachable > connection connectivity network timeout
db postgres mysql mongo > database sql
redis memcached > cache
kafka rabbitmq sqs > queue broker stream
snowflake bigquery redshift > warehouse data
etl airflow dbt > pipeline ingestion transformation
tableau looker bi > dashboard report analytics
back-up snapshot > backup restore
download pull-out > export
upload bring-in > import attach
column > field attribute
row entry > record
stats numbers > metric statistics analytics
chart graph > dashboard visualization
down offline downtime > outage incident unavailable
outage > incident downtime disruption
uptime nines > availability reliability
sev1 sev0 p0 p1 > severity critical priority incident
on-call oncall pagerduty opsgenie pager > rotation alert escalation page
alarm paged > alert notification
datadog grafana prometheus > monitoring metric dashboard observability
splunk kibana sentry > log error monitoring
postmortem post-mortem rca > incident review root cause
playbook sop > runbook procedure
runbook > playbook procedure guide
dr bcp rpo > disaster recovery continuity
war-room > incident bridge channel
workaround band-aid stopgap > mitigation temporary
mute snooze > silence suppress notification
spike surge > peak load traffic
who-changed paper-trail > audit log history
break-glass > emergency access
organisation organise > organization organize
authorise authorisation > authorize authorization approval
licence > license
programme > program
behaviour > behavior conduct
colour > color
centre > center
enrol enrolment > enroll enrollment
dependant > dependent
travelling traveller > travel traveler
cancelled > cancel canceled
analyse > analyze analysis
labour > labor
rota roster > schedule shift rotation
postcode zip > postal address
info > information detail
faq > question answer
"""
