"""The least role for every route, by its name. A new route goes here.

A row is keyed by who may read (GET) and who may write (any other method, and each action of a page). None means
that the route has no such method. `PAGE:ACTION` names an action that needs another role than the rest of its page.
"""

ROLES = {
    ("anyone", None): """
        healthz livez join image sign-in-link api:schema api:docs

        coder-home coder-image coder-discussion discussed-image
    """,
    ("anyone", "anyone"): "sign-in invitation api:root coder-answers",
    (None, "anyone"): "sign-out api:join api:start",
    ("participant", None): """
        api:history api:shown-round api:assigned-image

        api:coder-home api:own-answers api:own-answer api:team-answers api:discussed-image
    """,
    (None, "participant"): "api:next api:assignment api:step api:leave-note api:withdraw",
    ("participant", "participant"): "api:mark",
    ("researcher", None): """
        home api:own-audit api:estimators api:templates api:template api:template-items api:document-schema
        api:template-archive
    """,
    ("researcher", "researcher"): "account new-study import-study from-template api:tokens api:studies",
    (None, "researcher"): "api:token api:imports",
    ("viewer", None): """
        study item targets document-file job preview round-progress skips comments instructions
        codebook api:codebook
        api:job api:jobs api:item-answers api:attention api:targets api:rounds api:round
        api:added-work api:preview api:instructions api:comments api:answers api:skips api:answers-csv api:answers-xlsx

        item-image api:item-image

        recruitment withdrawals api:recruitment api:outcomes api:consent-versions api:consent-records
        api:consent-file api:exercises api:notes api:withdrawals api:participants api:participants-file
        api:participant

        report-summary report-picture report-table api:report-html api:report-contents api:report-table api:report-chart

        api:estimate api:estimate-table api:estimate-chart api:sample-file

        dry-run api:launch api:forecast-chart round-waves api:waves

        release-comparison release-file api:release api:release-files api:release-file api:comparison api:changes
        api:disputes api:curated-item api:marks

        labeller api:labeller-file api:labeller-choices
        model-labels api:model-chart api:model-download api:model-labels-file
        api:model-annotator-choices api:model-answers api:learning-curve model-scores
    """,
    (None, "viewer"): "document-check api:model-predict api:model-scores api:estimates estimates:update",
    ("viewer", "curator"): """
        review notes report curate api:review api:report api:curation api:decisions meeting

        revise forecast api:round-comparison api:forecast
    """,
    (None, "curator"): "api:reviewed-items api:note api:tie-breakers",
    ("viewer", "owner"): """
        items document members round api:study api:items api:images api:members

        participants participant team api:team

        estimates api:sample labellers api:labellers api:labeller

        launch revise:copy api:dry-run

        releases release api:releases discussion api:discussion

        models model api:lexicons api:references api:models api:model api:model-evaluation api:model-labels
        model-annotators model-annotator api:model-annotators api:model-annotator
        active-learning api:active-learning
    """,
    (None, "owner"): """
        cancel-job api:cancel-job api:upload-pseudonym api:upload-import api:archive api:restore api:member
        api:validate api:open api:pause api:close api:waived api:add-items api:remove-items

        api:give-items api:move-work api:coder

        api:recruit api:exclude api:reinstate api:withdraw-for api:apply-limits api:prolific-draft
        api:prolific-transition api:prolific-follow api:confirm-order api:settle-order

        api:copy-round api:exports api:item-images
        api:codebook-preview api:codebook-changes api:recoding api:recoding-preview


        api:retract api:successor api:discussion-preview

        api:lexicon api:reference api:model-annotator-estimate api:model-annotator-reread
        api:label-corpus api:labeller-cost api:predictions
    """,
    ("owner", None): """
        audit upload-original upload-layout api:audit api:upload-original api:upload-layout api:order
        export-file api:export-file
    """,
    ("owner", "owner"): """
        study-settings export-study upload api:uploads api:upload remove-items undo-upload api:undo-upload

        change-codebook recoding

        recruits prolific order api:recruits api:prolific api:orders
    """,
}
