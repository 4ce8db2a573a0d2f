import json

import harness


class Info(harness.ProgramTest):
    def describe(self, **environment):
        return json.loads(self.succeed("info", "--json", "--quick", environment=environment).stdout)

    def test_version(self):
        self.assert_tells_its_version("info")

    def test_the_table_shows_what_the_json_does(self):
        device = self.describe()["devices"][0]
        table = self.succeed("info", "--quick").stdout.decode()
        for text in [device["name"], device["uuid"], str(device["limits"]["max_surface_width"]), "half_floats"]:
            self.assertIn(text, table)

    def test_the_self_test_passes(self):
        report = self.succeed("info", "--self-test").stdout.decode()
        self.assertIn(self.describe()["devices"][0]["name"], report)
        self.assertRegex(report, r"\n[1-9]\d+ passed, 0 failed")

    def test_bandwidths_are_measured(self):
        rates = json.loads(self.succeed("info", "--json").stdout)["devices"][0]["gigabytes_per_second"]
        self.assertEqual(len(rates), 5)
        self.assertGreater(min(rates.values()), 0)

    def test_ferry_device_chooses_the_default(self):
        last = self.describe()["devices"][-1]
        self.assertEqual(self.describe(FERRY_DEVICE=str(last["index"]))["default_device"], last["index"])
        self.assertEqual(self.describe(FERRY_DEVICE=last["uuid"])["default_device"], last["index"])
        self.refuse("info", environment={"FERRY_DEVICE": "17"}, words=["FERRY_DEVICE", "'17'", last["name"]])

    def test_a_misspelt_check_is_not_taken_for_a_clean_run(self):
        self.refuse("info", environment={"FERRY_CHECK": "hazard"}, words=["FERRY_CHECK", "'hazard'", "'hazards'"])


harness.main()
