# Signs of a page that stands in for the one that was asked for. Each is a regular expression.
# Case counts only in the markup. recognise.py looks for them only on a page with little text.

# The whole title, apart from punctuation at its end.
titles:
  - just a moment
  - one moment,? please
  - attention required\W*(?:cloudflare)?
  - please wait
  - preparing to download
  - checking (?:your browser|if the site connection is secure).*
  - making sure you.re not a bot
  - (?:are you|verify(?:ing)? (?:that )?you are) (?:a )?(?:human|robot)
  - (?:human|bot|robot|browser|security) (?:verification|check)
  - (?:vercel )?security checkpoint
  - client challenge
  - (?:radware )?(?:bot manager )?captcha(?:\spage)?
  - ddos-guard
  - sucuri website firewall.*
  - pardon our interruption
  - request (?:rejected|blocked)
  - federal register\W+request access
  - access (?:to this page has been )?denied
  - 403 forbidden
  - (?:429 )?too many requests
  - before you continue to .*
  - (?:you have been )?(?:blocked|rate.limited)

# In the HTML. These are parts of the block page itself, and not of the scripts that the same
# services add to every page of a site. A pattern that starts with fixed text is much faster.
markup:
  - _cf_chl_opt\b
  - /cdn-cgi/challenge-platform/h/\w/orchestrate/
  - action=["'][^"'<>]{0,300}__cf_chl_
  - id=["'](?:cf-error-details|cf-browser-verification|anubis_challenge|px-captcha|sec-if-cpt-container)["']
  - Undeclared Automated Tool</(?:title|h1)>
  - POW_CHALLENGE\s*=
  - src=["'][^"'<>]{0,50}(?:captcha-delivery\.com|validate\.perfdrive\.com|/errors/validateCaptcha)
  - action=["'][^"'<>]{0,50}(?:captcha-delivery\.com|validate\.perfdrive\.com|/errors/validateCaptcha)
  - <iframe[^<>]{0,100}/_Incapsula_Resource
  - window\.gokuProps\b
  - bm-verify=(?<=[?&;]bm-verify=)
  - /\.well-known/sgcaptcha/
  - action=["']https://consent\.(?:google|youtube|yahoo)\.
  - class=["'][^"'<>]{0,50}anomaly-modal

# In the title or the text of a very short page, and not in quotation marks.
phrases:
  - (?:complete|solve|enter) (?:the|this|a) (?:re)?captcha
  - captcha required
  - complete the (?:security check|following challenge)
  - (?:enter|type) the characters you see
  - unusual (?:traffic|activity) from your
  - (?:detected|noticed) (?:some )?unusual (?:traffic|activity)
  - just a moment(?! \w)
  - checking your browser
  - (?:you are|you.re) (?:a )?human(?! (?:being|after|too))
  - not a (?:ro)?bot
  - press (?:&|and) hold to confirm
  - access denied(?! (?:is|was)\b)
  - (?:you(?:.ve| have)|your (?:request|access|IP|IP address) has) been blocked
  - the requested url was rejected
  - incapsula incident id
  - there was a problem providing the content you requested
  - (?:subscribe|sign in|log in) to (?:continue|read|view)
  - (?:purchase|buy|rent) (?:this |the )?(?:article|pdf|access)
  - page not found
  - no longer available
