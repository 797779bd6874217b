<root BTCPP_format="4">
  <BehaviorTree ID="GoHome">
    <ReactiveSequence>
      <ScriptCondition code="!bumped"/>
      <Sequence>
        <FindDock pose="{dock}"/>
        <!-- The floor is slippery. -->
        <RecoveryNode name="Approach" number_of_retries="2">
          <DriveTo goal="{dock}" speed="1"/>
          <BackUp/>
        </RecoveryNode>
      </Sequence>
    </ReactiveSequence>
  </BehaviorTree>
</root>
