"""Learning one label again from the rules panel."""


def test_one_label_can_be_learnt_again(user, project):
    user.open(project)
    before = user.window.state.model.rules
    user.click_rule(before.for_label("Low")[0])
    user.menu("Rules", "Learn this label again")
    user.settle()
    after = user.window.state.model.rules
    assert after.for_label("High") == before.for_label("High")
    assert after.for_label("Low")[0].id != before.for_label("Low")[0].id
