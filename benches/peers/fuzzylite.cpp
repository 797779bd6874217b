// Evaluates rows with fuzzylite's library: fuzzylite-rows MODEL.fll ROWS.fld
//
// It prints each row's result. Then, for each line that it is sent, it evaluates them all again and answers with a line.

#include <fl/Headers.h>

#include <fstream>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

int main(int count, char** arguments) {
  if (count != 3) return 2;
  std::unique_ptr<fl::Engine> engine(fl::FllImporter().fromFile(arguments[1]));
  const std::vector<fl::InputVariable*>& inputs = engine->inputVariables();
  fl::OutputVariable* output = engine->getOutputVariable(0);

  std::vector<double> values;
  std::ifstream rows(arguments[2]);
  for (double value; rows >> value;) values.push_back(value);
  std::vector<double> results(values.size() / inputs.size());

  auto evaluate = [&] {
    const double* value = values.data();
    for (double& result : results) {
      for (fl::InputVariable* input : inputs) input->setValue(*value++);
      engine->process();
      result = output->getValue();
    }
  };
  evaluate();
  std::cout.precision(17);
  for (double result : results) std::cout << result << '\n';
  std::cout.flush();
  for (std::string line; std::getline(std::cin, line);) {
    evaluate();
    std::cout << std::endl;
  }
}
