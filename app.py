from bayeslab.ui.shell import navigate

navigate()
