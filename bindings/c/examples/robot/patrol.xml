<root BTCPP_format="4">
  <BehaviorTree ID="Patrol">
    <Sequence>
      <Fallback>
        <ReactiveSequence name="Make the round">
          <BatteryIsFine/>
          <Sequence>
            <NavigateTo room="kitchen"/>
            <NavigateTo room="cellar"/>
          </Sequence>
        </ReactiveSequence>
        <Say text="My battery is low."/>
      </Fallback>
      <NavigateTo room="dock"/>
    </Sequence>
  </BehaviorTree>
</root>
